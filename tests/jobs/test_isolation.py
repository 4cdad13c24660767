import signal
import sys
from pathlib import Path

import pytest

from relkg.workspace.documents import library
from tests.jobs.rig import Process, is_idle, queue
from tests.support import graph

ROOT = Path(__file__).parents[2]


@pytest.mark.databases("sqlite")
def test_a_file_that_hangs_or_crashes_its_reader_fails_alone(store, model):
    causes = {"die.txt": "crashed", "exhaust.txt": "MemoryError", "hang.txt": "took over"}
    queue(store, {name: f"This is {name}" for name in causes} | {"sound.txt": "Zeta requires Alpha."})
    program = [sys.executable, "-c", "from tests.jobs.broken_readers import work; work()"]
    with Process("worker", program=program, cwd=ROOT) as worker:
        worker.until(lambda: is_idle(store))
    *broken, sound = library.listed(store)
    assert [(each.status, causes[each.name] in each.error) for each in broken] == [("failed", True)] * 3
    assert (sound.status, list(graph(store))) == ("done", ["Zeta REQUIRES Alpha"])


def test_a_reader_that_hangs_in_c_code_does_not_outlive_a_killed_worker():
    parent = "from tests.jobs.broken_readers import orphan_a_reader; orphan_a_reader()"
    with Process(program=[sys.executable, "-c", parent], cwd=ROOT) as process:
        assert (process.output(), process.returncode) == ("", -signal.SIGKILL)
