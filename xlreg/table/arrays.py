"""Columns from Python's lists, arrays and data frames."""

from dataclasses import replace
from typing import Any

import numpy as np

from xlreg.errors import InputError
from xlreg.table.column import NOWHERE, Column
from xlreg.table.grid import Kind, encode


def columns_of(data: Any, role: str) -> list[Column]:
    """One column for a flat sequence. Several for rows of values, a data frame or a dict."""
    if isinstance(data, dict):
        named = list(data.items())
    elif hasattr(data, "columns"):
        named = list(data.items()) if hasattr(data, "items") else [(name, data[name]) for name in data.columns]
    else:
        array = _array(data)
        named = [(getattr(data, "name", None), data)] if array.ndim < 2 else [(None, column) for column in array.T]
    columns = [
        replace(_column(values, role), label=None if name in (None, "") else str(name)) for name, values in named
    ]
    if not columns:
        raise InputError(f"{role} has no columns.")
    return columns


def _array(data: Any) -> np.ndarray[Any, Any]:
    """A list that mixes numbers and text must not be turned into text throughout."""
    if isinstance(data, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(data), None, data.data)  # type: ignore[call-overload, no-any-return]
    if hasattr(data, "isna") and data.dtype.kind not in "fM":
        data = data.astype(object).where(~data.isna(), None) if data.isna().any() else data
    return np.asarray(data) if hasattr(data, "dtype") else np.array(data, dtype=object)


def _column(data: Any, role: str) -> Column:
    array, strings = _array(data), dict[str, int]()
    if array.dtype.kind == "M":
        array = array.astype("datetime64[us]").astype(object)
    if (
        array.ndim != 1
        or array.dtype.kind == "c"
        or (array.dtype == object and any(np.ndim(item) for item in array[:1]))
    ):
        raise InputError(f"{role} must be a sequence of real values, or rows of equal length.")
    if array.dtype.kind in "biuf":
        values = array.astype(float)
        kinds = np.full(len(values), Kind.NUMBER, np.uint8)
    else:
        table = np.array([encode(item, strings) for item in array.tolist()], float).reshape(-1, 2)
        kinds, values = table[:, 0].astype(np.uint8), table[:, 1].copy()
    if not (finite := np.isfinite(values)).all():
        if np.isinf(values).any():
            raise InputError(
                f"{role} is infinite in row {np.isinf(values).argmax() + 1}. Use NaN or None to leave a row out."
            )
        kinds[~finite] = Kind.EMPTY
    return Column(kinds, values, list(strings), NOWHERE, np.arange(len(values)))
