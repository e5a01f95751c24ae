Attribute VB_Name = "XlregRibbon"
Option Explicit
Option Private Module

' The callbacks that ribbon.xml names.

Public Sub XlregDataAnalysis(control As IRibbonControl)
    If OnWorksheet() Then ChooseTool
End Sub

Public Sub XlregOpenTool(control As IRibbonControl)
    If OnWorksheet() Then OpenTool control.Tag
End Sub

Public Sub XlregRefresh(control As IRibbonControl)
    If OnWorksheet() Then Submit "refresh", New Collection
End Sub

Public Sub XlregSelfTest(control As IRibbonControl)
    StartSelfTest
End Sub

Public Sub XlregRepairLinks(control As IRibbonControl)
    If Not OnWorksheet() Then Exit Sub
    If Not OfferRepair(ActiveWorkbook) Then Tell "No formula here points at another copy of xlreg.", vbInformation
End Sub

' Calculates the active cell again, and shows what Python says meanwhile.
Public Sub XlregExplain(control As IRibbonControl)
    Dim target As Object
    If Not OnWorksheet() Then Exit Sub
    Set target = ActiveCell
    On Error Resume Next ' Excel before 2021 knows nothing of spills
    If target.HasSpill Then Set target = target.SpillParent
    If target.HasArray Then Set target = target.CurrentArray
    Explained = target.Cells(1, 1).Address(External:=True)
    Explanation = ""
    target.Calculate
    On Error GoTo 0
    Explained = ""
    If Explanation = "" Then Explanation = "Select a cell that holds one of xlreg's formulas, such as REGCOEF. " & _
        "If it shows #NAME?, try Repair Links."
    Tell Explanation, vbInformation
End Sub
