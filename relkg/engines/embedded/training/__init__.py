"""What `relkg train` runs. Nothing here is imported to read a document."""
