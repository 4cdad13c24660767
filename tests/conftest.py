"""Keeps every test away from the user's own data, and gives it a workspace."""

import os
from pathlib import Path
from unittest import mock

import pytest

from relkg.store.database import Database
from relkg.workspace.session import Store
from tests.postgres import Server

_ON_BOTH_DATABASES = (
    "store/",
    "workspace/",
    "jobs/",
    "updating/",
    "asking/test_retractions.py",
    "asking/test_search.py",
)
_RULES_ONLY = ("test_maturity.py", "test_qualifiers.py", "test_verdicts.py")
"""These ask nothing new of the database. The tests with random steps take the same rules through PostgreSQL."""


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
        os.environ["XDG_STATE_HOME"] = str(home / "state")
        os.environ["RELKG_DB"] = str(home / "relkg.db")
        yield


def pytest_configure(config):
    config.addinivalue_line("markers", "databases(*names): run only on these, of sqlite and postgres")


def pytest_generate_tests(metafunc):
    if "location" not in metafunc.fixturenames:
        return
    if chosen := metafunc.definition.get_closest_marker("databases"):
        metafunc.parametrize("location", chosen.args, indirect=True)
    elif metafunc.definition.path.name in _RULES_ONLY:
        metafunc.parametrize("location", ["sqlite"], indirect=True)
    elif metafunc.definition.path.relative_to(Path(__file__).parent).as_posix().startswith(_ON_BOTH_DATABASES):
        metafunc.parametrize("location", ["sqlite", "postgres"], indirect=True)


@pytest.fixture(scope="session")
def postgres():
    if not os.environ.get("RELKG_TEST_POSTGRES"):
        pytest.skip("set RELKG_TEST_POSTGRES to the URL of a PostgreSQL server on which tests may create databases")
    return Server(os.environ["RELKG_TEST_POSTGRES"])


@pytest.fixture(scope="session")
def postgres_template(postgres):
    """An empty workspace. Copying it is faster than migrating."""
    with postgres.database() as template:
        Database(template).close()
        yield template


@pytest.fixture
def location(request, scratch_environment):
    """Where the test's database is. RELKG_DB says the same."""
    if getattr(request, "param", "sqlite") == "sqlite":
        yield os.environ["RELKG_DB"]
        return
    with request.getfixturevalue("postgres").database(request.getfixturevalue("postgres_template")) as made:
        os.environ["RELKG_DB"] = made
        yield made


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
