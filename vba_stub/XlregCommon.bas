Attribute VB_Name = "XlregCommon"
Option Explicit
Option Private Module

Public Sub Tell(ByVal message As String, Optional ByVal icon As Long = vbExclamation)
    MsgBox message, icon, "xlreg"
End Sub

Public Function Agrees(ByVal question As String) As Boolean
    Agrees = MsgBox(question, vbYesNo + vbQuestion + vbDefaultButton2, "xlreg") = vbYes
End Function

' False, with a message, where Excel shows no workbook, a chart sheet or Protected View.
Public Function OnWorksheet() As Boolean
    If Not ActiveWorkbook Is Nothing Then OnWorksheet = TypeName(ActiveWorkbook.ActiveSheet) = "Worksheet"
    If Not OnWorksheet Then Tell "Open a workbook, enable editing, and go to the worksheet that holds your data."
End Function

Public Function LinesOf(ByVal words As String) As Variant
    LinesOf = Split(Replace(Replace(words, vbCrLf, vbLf), vbCr, vbLf), vbLf)
End Function

Public Function WithLine(ByVal words As String, ByVal added As String) As String
    If words = "" Then WithLine = added Else WithLine = words & vbNewLine & added
End Function

Public Function Between(ByVal lowest As Long, ByVal wanted As Long, ByVal highest As Long) As Long
    Between = wanted
    If wanted > highest Then Between = highest
    If wanted < lowest Then Between = lowest
End Function

Public Function Apostrophized(ByVal words As String) As String
    Apostrophized = "'" & Replace(words, "'", "''") & "'"
End Function

' With the sheet on every area, and commas between them whatever the regional settings.
Public Function ReferenceTo(ByVal target As Range) As String
    Dim area As Range, joined As String
    For Each area In target.Areas
        joined = joined & "," & Apostrophized(area.Worksheet.Name) & "!" & area.Address
    Next
    ReferenceTo = Mid$(joined, 2)
End Function
