"""The one error that users see."""


class InputError(ValueError):
    """Input that xlreg cannot use. The message gives the place, what was found there and what to do."""
