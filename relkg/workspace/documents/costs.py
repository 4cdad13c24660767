"""What the LLM engine will cost, and what it has cost."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import cast

from relkg.domain.config import Config, EngineOptions
from relkg.domain.states import PassageStatus
from relkg.domain.stored import Document
from relkg.domain.text import DocumentText, Passage, plural
from relkg.engines.protocol import Ledger, PaidEngine, Usage
from relkg.errors import PausedError, RelkgError
from relkg.reading.isolated import read_in_isolation
from relkg.store import documents, replies
from relkg.workspace.documents import library
from relkg.workspace.documents.pipeline import Pipeline
from relkg.workspace.session import Store


def _check_cap(spent: int, cap: int | None) -> None:
    if cap and spent >= cap:
        raise PausedError(f"Paused at the cap of {cap:,} tokens; retry to spend as much again, or raise the cap.")


class JobLedger(Ledger):
    """Keeps a job's replies and usage with its document."""

    def __init__(self, store: Store, document: str, job: str = "", options: EngineOptions | None = None) -> None:
        self._database, self._document, self._job = store.database, document, job
        self._options = options or EngineOptions()

    def recall(self, key: str) -> str | None:
        with self._database.read() as db:
            return replies.get(db, self._document, key)

    def remember(self, key: str, content: str) -> None:
        with self._database.write() as db:
            if documents.get(db, self._document):
                replies.put(db, self._document, key, content)

    def spend(self, usage: Usage) -> None:
        with self._database.write() as db:
            replies.add_usage(db, self._document, usage.calls, usage.prompt_tokens, usage.completion_tokens)

    def check(self) -> None:
        with self._database.read() as db:
            row = documents.get(db, self._document)
            if not row or row.job != self._job:
                raise RelkgError(library.CANCELLED)
            if self._options.token_cap:
                _check_cap(replies.tokens_of_run(db, self._options.run), self._options.token_cap)


class _CacheOnly(JobLedger):
    """Allows no call, and changes nothing."""

    def remember(self, key: str, content: str) -> None:
        pass

    def check(self) -> None:
        raise PausedError


class RunningTotal(Ledger):
    """Counts and caps the usage of work that stores nothing."""

    def __init__(self, cap: int | None) -> None:
        self.usage, self._cap, self._lock = Usage(), cap, threading.Lock()

    def spend(self, usage: Usage) -> None:
        with self._lock:
            self.usage += usage

    def check(self) -> None:
        _check_cap(self.usage.tokens, self._cap)


def used_by(read: Iterable[Document | documents.Totals]) -> Usage:
    return sum((Usage(each.calls, each.prompt_tokens, each.completion_tokens) for each in read), Usage())


def price(usage: Usage, config: Config) -> float | None:
    if not config.input_price and not config.output_price:
        return None
    return round((usage.prompt_tokens * config.input_price + usage.completion_tokens * config.output_price) / 1e6, 6)


def in_words(usage: Usage, config: Config) -> str:
    cost = price(usage, config)
    money = "" if cost is None else f", costing {cost:.{2 if cost >= 0.1 else 4}f} {config.currency}"
    return f"{plural(usage.calls, 'call')} and {usage.tokens:,} tokens{money}"


@dataclass(frozen=True)
class Estimate:
    passages: int
    usage: Usage

    def in_words(self, config: Config, options: EngineOptions) -> str:
        passages = plural(self.passages, "passage")
        sentence = f"{passages} to read with {options.model}: about {in_words(self.usage, config)}."
        if options.token_cap and self.usage.tokens > options.token_cap:
            sentence += f" It will pause at the cap of {options.token_cap:,} tokens."
        return sentence


def estimate(
    store: Store, files: Iterable[tuple[str, bytes | None]], options: EngineOptions, *, reread: bool = False
) -> Estimate:
    """For these (name, bytes) files. Bytes of None mean the stored document. Unreadable files cost nothing."""
    config, passages, usage = store.config(), 0, Usage()
    for name, data in files:
        with suppress(RelkgError):
            document, text, done = _text_and_progress(store, name, data)
            then = config.with_lessons_borne_out(document, text.text)
            rehearsal = Pipeline(text, then, options, text.title or name, _CacheOnly(store, document))
            engine = cast(PaidEngine, rehearsal.engine)
            left = [passage for passage in text.passages if reread or passage.index not in done]
            passages += len(left)
            usage = sum((engine.estimate(passage) for passage in left if _needs_a_call(rehearsal, passage)), usage)
    return Estimate(passages, usage)


def _needs_a_call(rehearsal: Pipeline, passage: Passage) -> bool:
    try:
        return bool(rehearsal.process(passage).error)
    except PausedError:
        return True


def _text_and_progress(store: Store, name: str, data: bytes | None) -> tuple[str, DocumentText, set[int]]:
    with store.read() as tx:
        document = documents.ids_for(tx.db, [name])[name]
        sha256 = documents.named(tx.db, name).sha256 or "" if data is None else library.checksum(data)
        if documents.text_version(tx.db, document) == sha256 and (text := documents.text(tx.db, document)):
            states = [] if documents.named(tx.db, name).rereading else documents.passage_states(tx.db, document)
            return document, text, {each.number for each in states if each.status is PassageStatus.DONE}
        content = data or documents.file(tx.db, document, sha256) or b""
    return document, read_in_isolation(name, content), set()
