import pytest

from tests.jobs.rig import Model


@pytest.fixture
def model(scratch_environment):
    with Model() as started:
        yield started
