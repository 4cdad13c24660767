"""Keeps every test away from the user's own data, and gives it a workspace."""

import os
from unittest import mock

import pytest

from relkg.workspace.session import Store


@pytest.fixture(autouse=True)
def scratch_environment(tmp_path_factory):
    """The model cache is left alone, so that the model is fetched once."""
    home = tmp_path_factory.mktemp("home")
    with mock.patch.dict(os.environ):
        for name in list(os.environ):
            if name.startswith("OPENAI_") or name in ("RELKG_ENGINE", "RELKG_MODEL", "RELKG_REVIEWER", "RELKG_DEBUG"):
                del os.environ[name]
        os.environ["XDG_DATA_HOME"] = str(home / "data")
        os.environ["XDG_CONFIG_HOME"] = str(home / "config")
        os.environ["RELKG_DB"] = str(home / "relkg.db")
        yield


@pytest.fixture
def location(scratch_environment):
    """Where the test's database is. RELKG_DB says the same."""
    return os.environ["RELKG_DB"]


@pytest.fixture
def store(location):
    opened = Store(location)
    yield opened
    opened.database.close()


def _forbid_skip(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI", "").lower() == "true":
        report.outcome = "failed"
        report.longrepr = f"No test may be skipped in CI: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _forbid_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _forbid_skip((yield))
