"""Reading with the LLM engine in this process."""

from relkg.domain.filters import Filter
from relkg.domain.names import document_id
from relkg.store import assertions, documents
from relkg.workspace import configuring
from relkg.workspace.documents import costs, library
from relkg.workspace.review import proposals
from tests.support import document, work

TEXT = "Zeta requires Alpha. Orion uses Vega."
BOTH = {"Zeta REQUIRES Alpha", "Orion USES Vega"}


def options(store, **overrides):
    return configuring.options_for(store.config(), **overrides)


def read(store, text=TEXT, name="a.md", **overrides):
    library.add(store, name, text.encode(), options(store, **overrides))
    work(store)
    return document(store, name)


def again(store, name="a.md", *, everything=False, **overrides):
    library.retry(store, name, options(store, **overrides), everything=everything)
    work(store)
    return document(store, name)


def estimate(store, text=None, name="a.md", *, reread=False, **overrides):
    return costs.estimate(store, [(name, text and text.encode())], options(store, **overrides), reread=reread)


def chapters(count):
    """A text of so many passages. Passage n says "Zeta{n} requires Alpha{n}."."""
    filler = "The morning was calm and the harbour lay still under a pale and even sky. " * 42
    return "\n\n".join(f"# Chapter {n}\n\nZeta{n} requires Alpha{n}. {filler}" for n in range(count))


def stored(store, name="a.md"):
    with store.read() as tx:
        return assertions.of_document(tx.db, document_id(name))


def log(store, name="a.md"):
    with store.read() as tx:
        return "\n".join(state.log or "" for state in documents.passage_states(tx.db, document_id(name)))


def queue(store):
    return proposals.best_first(store, Filter())


def tasks(server):
    return [request.task for request in server.take()]
