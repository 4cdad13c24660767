"""Asking, exploring and exporting. Nothing here writes."""
