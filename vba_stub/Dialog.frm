Option Explicit

' Every dialog starts with this code. The rest is generated from the tool's declaration.

Private Sub button_ok_Click()
    Finish "ok"
End Sub

Private Sub button_cancel_Click()
    Finish "cancel"
End Sub

Private Sub UserForm_QueryClose(Cancel As Integer, CloseMode As Integer)
    If CloseMode = 0 Then ' the window's own close button, which would destroy the form while it is in use
        Cancel = 1
        Finish "cancel"
    End If
End Sub

Private Sub Finish(ByVal outcome As String)
    Me.Tag = outcome
    Me.Hide
End Sub
