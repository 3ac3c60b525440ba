"""Run one benchmark by its module's name."""

import importlib
import sys
from pathlib import Path

import typer


def main() -> None:
    # Read, not imported: listing the benchmarks must not need each one's peer installed.
    modules = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    names = [path.stem for path in modules if "\ndef main(" in path.read_text("utf-8")]
    if len(sys.argv) < 2 or sys.argv[1] not in names:
        sys.exit(f"usage: python -m benchmarks {{{','.join(names)}}} [--help]")
    typer.run(importlib.import_module(f"benchmarks.{sys.argv.pop(1)}").main)


if __name__ == "__main__":
    main()
