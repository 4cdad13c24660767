"""The Reader page, for reviewing inside a document."""
