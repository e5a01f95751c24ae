"""Starts the `xlreg` command."""

import gc
import os


def main() -> None:
    # On a small file, start-up is nearly the whole run. Starting BLAS threads and collecting garbage during imports
    # would each add a fifth to it, and the work is in arrays, which neither helps.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()
    from xlreg.cli import xlreg

    try:
        xlreg(prog_name="xlreg")
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
