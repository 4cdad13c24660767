"""These tests need a real server, so they are collected only when one is named. CI allows no skip."""

import os

_NAMED = os.environ.get("RELKG_TEST_BASE_URL") and os.environ.get("RELKG_TEST_MODEL")
collect_ignore = [] if _NAMED else ["test_protocol.py"]
