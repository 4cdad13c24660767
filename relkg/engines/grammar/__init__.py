"""Reads short typed statements and questions by their word order, with no model.

A parser misreads unfamiliar names, and here any name must work. The wordings come from the schema's cues.
"""
