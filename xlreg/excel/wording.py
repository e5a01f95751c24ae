"""The engine's messages, in the words of a dialog or a formula instead of the command line's."""

import re

from xlreg.tools import all_tools

_FLAG = r"--[a-z][a-z0-9-]*"
_LABELS_ADVICE = r"Say which with --labels.*"
_REWORDED = {
    _LABELS_ADVICE: "Set Labels to yes or no.",
    "Add --labels": "Set Labels to yes",
    "Choose with --sheet, or give": "Give",
    "regression, model or forecast, and -o or --in-place": "Regression, Build Model or Forecast",
    rf" \({_FLAG}\)|, or add --(?:decimal|date-order) [^.]*": "",
}


def for_dialog(message: str) -> str:
    for pattern, words in _REWORDED.items():
        message = re.sub(pattern, words, message)
    # What stands in quotation marks is the user's own text.
    return re.sub(rf'"[^"]*"|{_FLAG}', lambda found: _label(found[0]), message)


def for_formula(message: str) -> str:
    return for_dialog(re.sub(_LABELS_ADVICE, "If they are labels, leave them out of the ranges.", message))


def _label(text: str) -> str:
    options = (option for tool in all_tools() for option in tool.options()) if text.startswith("--") else ()
    return next((option.label for option in options if option.flag == text), text)
