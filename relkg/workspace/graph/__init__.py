"""Keeping the derived graph up to date, and looking things up in it."""
