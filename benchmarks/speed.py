"""Every interface, timed beside its peer, in one command."""

import subprocess
import sys
from pathlib import Path

import typer

TIMED = ("turns", "commands", "scale", "ingest", "talk_speed", "parser")


def main(data: Path = Path("../shared"), ginza: Path | None = None) -> None:
    """Each benchmark gets a process of its own, so that none is warmed or bloated by another."""
    for name in TIMED:
        print(f"\n== {name}", flush=True)
        peer = ["--ginza", str(ginza)] if ginza and name == "parser" else []
        if status := subprocess.call([sys.executable, "-m", "benchmarks", name, "--data", str(data), *peer]):
            raise typer.Exit(status)
