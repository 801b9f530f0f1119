"""Measurements, never tests. Run each alone, from the project folder: `python -m benchmarks.NAME`."""
