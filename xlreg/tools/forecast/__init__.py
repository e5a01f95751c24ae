"""From a fit to a decision: `forecast` for one model, and `chain` for several.

Each `model` and each formula is a step of a `network` over named `inputs`. A `decision` adds what the user asks of it.
`workings` spells the network in Excel's formulas, a row for each case, and the sections of the `sheet` point there.
"""

from xlreg.tools.forecast.chain import ChainTool
from xlreg.tools.forecast.single import ForecastTool

TOOLS = [ForecastTool, ChainTool]
