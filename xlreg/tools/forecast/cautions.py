"""What a reader should know about a model before relying on its forecast."""

from collections.abc import Iterator

import numpy as np

from xlreg.tools.forecast.model import Model
from xlreg.words import counted, figure, listing


def cautions(model: Model) -> Iterator[str]:
    fit = model.fit
    if left_out := [fit.terms[term].strip() for term in fit.redundant]:
        yield (
            f"Left out of the fit as constant, or as repeating other columns: {listing(left_out)}. The data cannot "
            "show what changing that alone would do, so the forecast holds only for inputs that keep the pattern."
        )
    if not fit.df_residual:
        yield (
            f"With {counted(fit.observations, 'row')} and as many coefficients, the fit of {model.name} is exact "
            "whatever the data, and its intervals are undefined. Add rows or use fewer predictors."
        )
    elif fit.exact_fit:
        yield f"The fit of {model.name} is exact, so its intervals have no width. Was it calculated from x?"
    elif fit.significance_f > 0.05:
        yield (
            f"The data cannot tell the model of {model.name} from one with no predictors (Significance F is "
            f"{figure(fit.significance_f, 2)}), so do not rely on what it says about changing an input."
        )
    lags = {name: source for name, source in model.sources.items() if source.lag}
    if missing := [name for name, source in lags.items() if np.isnan(model.values(source, model.next_row + 1)[-1])]:
        yield f"The data lack {listing(missing)} for the next period. Unless it is set, an earlier value stands in."
