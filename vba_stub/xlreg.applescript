-- Excel for Mac cannot start a program itself. This starts the Python named in xlreg.conf, and returns at once.
-- The request is hexadecimal digits and dots. If Python cannot answer Excel, an alert says so instead.
on startPython(request)
	do shell script "cd ~/.xlreg || exit; (\"$(sed -n 's/^interpreter=//p' xlreg.conf)\" -E -P -m xlreg.excel " & quoted form of request & " || osascript -e 'display alert \"xlreg could not reach Excel. In Terminal, run: xlreg doctor\"') >/dev/null 2>start.log &"
	return ""
end startPython
