"""The rules for duties that hold for every engine."""
