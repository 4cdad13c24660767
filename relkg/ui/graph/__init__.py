"""The Graph page: its controls, its canvas, and the panel beside it."""
