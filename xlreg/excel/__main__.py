"""What the add-in starts: on Windows a server that lasts as long as Excel, on a Mac one request from the ribbon."""

import os
import sys


def main(argument: str) -> None:
    os.chdir(sys.prefix)  # Excel's current folder may be a workbook's, and Windows looks there for programs
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.platform == "win32":
        from xlreg.excel.backend import xw

        xw.serve(argument)
    else:
        from xlreg.excel.ribbon import answer_later

        answer_later([bytes.fromhex(piece).decode("utf-16-be", "replace") for piece in argument.split(".")])


if __name__ == "__main__":
    main(sys.argv[1])
