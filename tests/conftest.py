import shutil

import pytest
from hypothesis import HealthCheck, settings

from xlreg import resources

settings.register_profile(
    "quick", derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), derandomize=False, max_examples=5_000)
settings.load_profile("quick")  # pytest --hypothesis-profile long fuzzes at length


@pytest.fixture
def homes(tmp_path):
    """A copy of the example workbook."""
    return shutil.copyfile(resources.folder("workbook_templates") / "homes.xlsx", tmp_path / "homes.xlsx")
