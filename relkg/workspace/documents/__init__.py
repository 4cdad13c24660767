"""Adding, reading, importing and removing documents."""
