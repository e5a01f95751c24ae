Attribute VB_Name = "XlregLinks"
Option Explicit
Option Private Module

' Excel saves the add-in's path in each formula, so a workbook from another computer points at that computer's copy.

' Asks about each such link, and points it here. False if there is none.
Public Function OfferRepair(ByVal book As Workbook) As Boolean
    Dim links As Variant, link As Variant
    links = book.LinkSources(xlExcelLinks)
    If Not IsArray(links) Then Exit Function
    For Each link In links
        If IsOtherCopy(link) Then
            OfferRepair = True
            If Agrees("Formulas in " & book.Name & " point at another copy of xlreg:" & vbLf & vbLf & link & _
                vbLf & vbLf & "Point them at the copy on this computer?") Then Repair book, link
        End If
    Next
End Function

Private Function IsOtherCopy(ByVal link As String) As Boolean
    If StrComp(link, ThisWorkbook.FullName, vbTextCompare) = 0 Then Exit Function
    IsOtherCopy = LCase$(Replace(link, "\", "/")) Like "*/xlreg.xlam"
End Function

Private Sub Repair(ByVal book As Workbook, ByVal link As String)
    On Error GoTo Failed
    book.ChangeLink link, ThisWorkbook.FullName, xlLinkTypeExcelLinks
    Exit Sub
Failed:
    Tell "Excel would not change the link. Unprotect the sheets that hold the formulas, then press Repair Links." & _
        vbLf & vbLf & Err.Description
End Sub
