"""Measurements of accuracy and speed, each beside its peer. Run `python -m benchmarks --help`."""
