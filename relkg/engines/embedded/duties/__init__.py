"""Reads who must, must not or may do what. `reader.py` is the way in."""
