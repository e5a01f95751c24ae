"""The engine's messages, without the advice that suits only the command line."""

import re

_FLAG = r"--[a-z][a-z0-9-]*"
_LABELS_ADVICE = re.compile(r"Say which with --labels.*")


def for_dialog(message: str) -> str:
    message = _LABELS_ADVICE.sub("Set Labels to yes or no.", message)
    message = re.sub(rf" \({_FLAG}\)|, or add --(?:decimal|date-order) [^.]*", "", message)
    return message.replace("Choose with --sheet, or give", "Give")


def for_formula(message: str) -> str:
    return for_dialog(_LABELS_ADVICE.sub("If they are labels, leave them out of the ranges.", message))
