"""A corpus, a model that can be held up at any call, and real relkg processes to kill."""

import itertools
import os
import random
import resource
import signal
import subprocess
import threading
from contextlib import closing, contextmanager, suppress

from sqlalchemy import select

from relkg.store import tables
from relkg.workspace import configuring
from relkg.workspace.documents import library
from relkg.workspace.session import Store
from tests.llm.scripted import ScriptedServer, finding
from tests.support import RELKG, wait_for, work

DOCUMENTS, PASSAGES = 5, 4
CALLS = 2 * DOCUMENTS * PASSAGES
"""One to extract each passage, and one to reflect on it."""
_reply = finding(("Zeta1 REQUIRES Alpha1", "nonexistent_relationship"))
_VARYING = {"source", "queued_by", "created_at", "last_seen", "added_at", "decided_at", "made_at", "options", "run"}
_USAGE = {"calls", "prompt_tokens", "completion_tokens", "run_tokens"}
"""A call that was on its way is paid for twice."""


def corpus(documents=DOCUMENTS, passages=PASSAGES):
    """Texts by name. They share facts in other words, so some become edges; reflexion doubts one."""
    rng = random.Random(0)
    words = "calm harbour morning pale even sky tide rope gull mast stone quay salt wind net boat".split()  # noqa: SIM905

    def filler(sentences):
        return " ".join(f"The {' '.join(rng.choices(words, k=12))} was there." for _ in range(sentences))

    def chapter(n):
        return f"# Chapter {n}\n\nZeta{n} requires Alpha{n} at the {' '.join(rng.sample(words, 9))}. {filler(40)}"

    return {f"log{d}.md": "\n\n".join(chapter(d // 2 + n) for n in range(passages)) for d in range(documents)}


def queue(store, texts):
    for name, text in texts.items():
        library.add(store, name, text.encode(), configuring.options_for(store.config()))


def write_files(folder, texts):
    folder.mkdir()
    for name, text in texts.items():
        (folder / name).write_text(text)
    return folder


def is_idle(store):
    return not library.listed(store, active=True)


def outcome(store):
    """The rows that must not depend on crashes."""
    chosen = ("documents", "passages", "assertions", "proposals", "decisions", "relations", "concepts", "edges")
    with store.database.read() as db:
        found = {}
        for table in map(tables.metadata.tables.get, chosen):
            rows = db.execute(select(*(column for column in table.c if column.name not in _VARYING | _USAGE)))
            found[table.name] = sorted(map(dict, rows.mappings()), key=repr)
    return found


@contextmanager
def undisturbed(folder, texts, first=lambda store: None):
    """Another workspace, which has read the texts in peace."""
    store = Store(str(folder / "undisturbed.db"))
    with closing(store.database):
        first(store)
        queue(store, texts)
        work(store)
        assert all(rows for name, rows in outcome(store).items() if name != "decisions")
        yield store


class Model(ScriptedServer):
    """While it is entered, it is the engine of this process and of those that it starts."""

    def __enter__(self):
        self.script = _reply
        os.environ.update(RELKG_ENGINE="llm", RELKG_MODEL="scripted", OPENAI_BASE_URL=self.url)
        return super().__enter__()

    @contextmanager
    def holding(self, after=0):
        """Answers so many calls, and the others only after the block. Gives whether one is waiting."""
        calls, waiting, released = itertools.count(), threading.Event(), threading.Event()

        def script(request):
            if next(calls) >= after:
                waiting.set()
                released.wait()
            return _reply(request)

        self.script = script
        try:
            yield waiting.is_set
        finally:
            self.script = _reply
            released.set()


class Process(subprocess.Popen):
    """A relkg command in a process group of its own. Nothing in that group outlives the block."""

    def __init__(self, *arguments, program=RELKG, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        super().__init__([*program, *map(str, arguments)], start_new_session=True, **pipes, **options)

    def until(self, condition):
        wait_for(lambda: self.poll() is not None or condition())
        assert self.poll() is None, self.output()

    def output(self):
        """All that it printed. The pipe closes only when it has ended, and all that it started too."""
        return self.communicate(timeout=120)[0]

    def limit_files_to(self, size):
        """From now on, for every process in its group."""
        for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
            with suppress(ProcessLookupError):
                if os.getpgid(pid) == self.pid:
                    resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, size))

    def crash(self):
        self.kill()
        return self.output()

    def __exit__(self, *error):
        if not self.stdout.closed:
            with suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
        super().__exit__(*error)
