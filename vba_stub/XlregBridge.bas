Attribute VB_Name = "XlregBridge"
Option Explicit
Option Private Module

' Starts Python and calls it. The only setting is the user's own xlreg.conf, and no command line
' holds anything readable from a workbook, so a workbook cannot choose what runs.
'
' xlwings' own VBA module is left out, because it takes its settings from the active workbook.

#If Mac Then

' Python runs in the background and answers by calling XlregReceive.
Public Sub StartPython(ByVal request As Variant)
    Dim pieces() As String, index As Long
    ReDim pieces(LBound(request) To UBound(request))
    For index = LBound(request) To UBound(request)
        pieces(index) = InHex(request(index))
    Next
    On Error GoTo Missing
    AppleScriptTask "xlreg.applescript", "startPython", Join(pieces, ".")
    Exit Sub
Missing:
    Err.Raise vbObjectError + 1, "xlreg", "xlreg's AppleScript file is missing. In Terminal, run: xlreg addin install"
End Sub

Private Function InHex(ByVal words As String) As String
    Dim index As Long, digits As String
    For index = 1 To Len(words)
        digits = digits & Right$("000" & Hex$(AscW(Mid$(words, index, 1)) And &HFFFF&), 4)
    Next
    InHex = digits
End Function

Public Function CallPython(ByVal place As String, ByVal procedure As String, ByVal arguments As Variant) As Variant
    Err.Raise vbObjectError + 1, "xlreg", "xlreg's formulas need Excel for Windows, because xlwings has no " & _
        "worksheet functions on a Mac. The Regression button gives the same figures."
End Function

#Else

Private Declare PtrSafe Function LoadLibrary Lib "kernel32" Alias "LoadLibraryA" (ByVal path As String) As LongPtr
#If Win64 Then
Private Const LIBRARY As String = "xlwings64-{{xlwings}}.dll"
Private Declare PtrSafe Function XLPyDLLActivateAuto Lib "xlwings64-{{xlwings}}.dll" ( _
    ByRef result As Variant, ByVal commandLine As String, ByVal mode As Long) As Long
#Else
Private Const LIBRARY As String = "xlwings32-{{xlwings}}.dll"
Private Declare PtrSafe Function XLPyDLLActivateAuto Lib "xlwings32-{{xlwings}}.dll" ( _
    ByRef result As Variant, ByVal commandLine As String, ByVal mode As Long) As Long
#End If

Private Const SECONDS_BETWEEN_TRIES As Long = 10

Private serverCommand As String
Private lastFailure As String
Private lastFailedAt As Double

' The answer is a table whose first row holds a message. No workbook is named to xlwings,
' which would look in it for code to run.
Public Function CallPython(ByVal place As String, ByVal procedure As String, ByVal arguments As Variant) As Variant
    CallPython = Server().CallUDF(place, procedure, arguments)
End Function

' One Python serves every workbook, and ends with Excel. If it has died, the library starts another.
Private Function Server() As Object
    Dim started As Variant
    ' Without this pause, each of a sheet's formulas would wait for the same failure.
    If lastFailure <> "" And Abs(Timer - lastFailedAt) < SECONDS_BETWEEN_TRIES Then Fail lastFailure
    If serverCommand = "" Then serverCommand = PreparedCommand()
    If XLPyDLLActivateAuto(started, serverCommand, 1) <> 0 Then
        serverCommand = ""
        lastFailure = "Python did not start. In a terminal, run: xlreg doctor" & vbLf & vbLf & started
        lastFailedAt = Timer
        Fail lastFailure
    End If
    Set Server = started
End Function

Private Function PreparedCommand() As String
    Dim settings As String, interpreter As String
    settings = UserSettings()
    interpreter = Setting(settings, "interpreter")
    If interpreter = "" Then Fail "xlreg is not set up on this computer. In a terminal, run: xlreg addin install"
    ' By its full path, and first: Windows would otherwise search the current folder for the library.
    If LoadLibrary(Setting(settings, "libraries") & "\" & LIBRARY) = 0 Then
        Fail "xlreg has been moved or upgraded, and " & LIBRARY & " is gone. In a terminal, run: xlreg addin install"
    End If
    ' No shell is involved. -E and -P keep the current folder, often a workbook's, off sys.path.
    PreparedCommand = """" & interpreter & """ -E -P -m xlreg.excel $(CLSID)"
End Function

' Unlike Environ and Open, these objects can reach a folder whose name is in any alphabet.
Private Function UserSettings() As String
    Dim files As Object, stream As Object, path As String
    Set files = CreateObject("Scripting.FileSystemObject")
    path = CreateObject("WScript.Shell").ExpandEnvironmentStrings("%USERPROFILE%\.xlreg\xlreg.conf")
    If Not files.FileExists(path) Then Exit Function
    Set stream = files.OpenTextFile(path)
    If Not stream.AtEndOfStream Then UserSettings = stream.ReadAll()
    stream.Close
End Function

Private Function Setting(ByVal settings As String, ByVal key As String) As String
    Dim entry As Variant
    For Each entry In LinesOf(settings)
        If InStr(entry, key & "=") = 1 Then Setting = Mid$(entry, Len(key) + 2)
    Next
End Function

Private Sub Fail(ByVal message As String)
    Err.Raise vbObjectError + 1, "xlreg", message
End Sub

#End If
