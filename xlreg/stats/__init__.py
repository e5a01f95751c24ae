"""Statistics on arrays. Nothing here knows of cells, files or Excel. An undefined figure is NaN."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
Mask = NDArray[np.bool_]
