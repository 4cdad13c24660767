import pytest

from relkg.workspace.querying import asking
from tests.support import load, record


@pytest.mark.parametrize(
    ("typed", "meant"), [("psa", "Pump Safety Act"), ("PS Act", "Pump Safety Act"), ("VALVE2", "Valve 2 Directive")]
)
def test_a_short_form_is_suggested_and_not_assumed(store, typed, meant):
    load(store, record("a", "Pump Safety Act"), record("a", "Valve 2 Directive"), record("a", "Pump Safety Board"))
    found = asking.look_up(store, typed, "REQUIRES", None)
    assert (found.answer, found.did_you_mean) == ("NO_EVIDENCE", [meant])
