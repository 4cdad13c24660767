"""The pool's ordered map, and the trace that a fault in a child leaves."""

import os
import time
from contextlib import closing

import pytest

from relkg import fault_log
from relkg.fault_log import CrashError
from relkg.processes import Pool


def _double(item):
    if item == "die":
        os._exit(1)
    if isinstance(item, str):
        raise ValueError(item)
    time.sleep(item / 20)
    return 2 * item


def doubler():
    return _double


@pytest.fixture
def log(tmp_path):
    fault_log.keep_beside(str(tmp_path / "graph.db"))
    yield tmp_path / "graph.db-faults.log"
    fault_log.keep_beside(None)


def test_results_keep_their_order_and_a_crash_fails_alone_with_a_trace_that_holds_no_text(log):
    with closing(Pool(2)) as pool:
        slow, died, quick, raised, last = pool.map(doubler, [5, "die", 0, "a confidential sentence", 1], limit=120)
    assert (slow, quick, last) == (10, 0, 2)
    assert isinstance(died, CrashError)
    assert str(log) in str(raised)
    trace = log.read_text(encoding="utf-8")
    assert "in _double" in trace and "ValueError" in trace
    assert "confidential" not in trace + str(raised)


def test_the_log_is_limited_in_size(log):
    for _ in range(30):
        fault_log.record(CrashError("a fault", "line\n" * 20_000))
    assert 0 < sum(file.stat().st_size for file in log.parent.glob(f"{log.name}*")) <= 1_000_000
