"""The measurements behind `measure.py`, a module for each subject."""
