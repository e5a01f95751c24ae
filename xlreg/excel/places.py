"""Where the add-in's files go on each system."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

ADDIN = "xlreg.xlam"
SCRIPT = "xlreg.applescript"


@dataclass(frozen=True)
class Places:
    system: str
    home: Path

    @staticmethod
    def here() -> "Places":
        return Places(sys.platform, Path.home())

    @property
    def settings(self) -> Path:
        return self.home / ".xlreg" / "xlreg.conf"

    @property
    def log(self) -> Path:
        return self.settings.with_name("error.log")

    @property
    def start_log(self) -> Path:
        """What Python printed when a Mac last started it."""
        return self.settings.with_name("start.log")

    @property
    def startup(self) -> Path | None:
        """The folder whose files Excel opens when it starts. None where there is no Excel."""
        if self.system == "win32":
            return Path(os.environ.get("APPDATA") or self.home / "AppData/Roaming", "Microsoft/Excel/XLSTART")
        office = self.home / "Library/Group Containers/UBF8T346G9.Office"
        return office / "User Content.localized/Startup.localized/Excel" if self.system == "darwin" else None

    @property
    def script(self) -> Path | None:
        """The only folder from which Excel for Mac runs an AppleScript."""
        folder = self.home / "Library/Application Scripts/com.microsoft.Excel"
        return folder / SCRIPT if self.system == "darwin" else None
