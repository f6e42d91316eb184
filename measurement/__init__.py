"""The measurements behind `measure.py`, one module a suite."""
