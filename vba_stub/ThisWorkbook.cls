Option Explicit

Private WithEvents host As Application

Private Sub Workbook_Open()
    Set host = Application
    DescribeFormulas
End Sub

Private Sub host_WorkbookActivate(ByVal Wb As Workbook)
    DescribeFormulas
End Sub

Private Sub host_WorkbookOpen(ByVal Wb As Workbook)
    On Error Resume Next ' whatever is wrong with a workbook, it must open as it would without xlreg
    If ThisWorkbook.IsAddin And Application.UserControl Then OfferRepair Wb
End Sub
