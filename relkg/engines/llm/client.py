"""One question to a model: cached, retried, counted, and never failing silently."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from relkg.domain.config import EngineOptions
from relkg.domain.names import digest
from relkg.engines.llm.dialect import Dialect, Question
from relkg.engines.llm.endpoint import Completion, Endpoint, UnreachableError
from relkg.engines.llm.failures import Complaint, Failure
from relkg.engines.llm.server import Pace, Server, Turn, server_for
from relkg.engines.protocol import Ledger
from relkg.errors import PassageError, ServerError

T = TypeVar("T")

_SPLIT = "(asked in halves)"
_FIRST_PAUSE = 0.5
_LONGEST_PAUSE = 30.0
_LONGEST_ASKED_WAIT = 600
_FEW_TRIES = 4
_MANY_TRIES = 16
"""The pauses between so many tries add up to five minutes."""
_MOST_SILENCES = 3
_LONGER_CONTEXT = "give the model a longer context (for Ollama, OLLAMA_CONTEXT_LENGTH=16384), and retry"


class TooLongError(PassageError):
    """The question or its answer did not fit, so less text may."""

    question: Question | None = None


class Client:
    """`patient` is for reading documents. Otherwise a person is waiting, so it skips the queue and gives up soon."""

    def __init__(
        self, options: EngineOptions, ledger: Ledger, key: str | None = None, *, patient: bool = False
    ) -> None:
        self._options, self._ledger, self._patient = options, ledger, patient
        self._endpoint = Endpoint(options.base_url, key)
        self._server = server_for(self._endpoint.url, options.model)

    @property
    def dialect(self) -> Dialect:
        return self._server.dialect

    def cached(self, question: Question) -> str | None:
        return self._ledger.recall(self._cache_key(question))

    def ask(self, question: Question, read: Callable[[str], T]) -> T:
        """`read` raises `PassageError` for a bad reply, which is then not cached."""
        content = known = self.cached(question)
        try:
            if known == _SPLIT:
                raise TooLongError(f"The passage is too long; {_LONGER_CONTEXT}.")
            if content is None:
                content = _Call(
                    question, self._options, self._ledger, self._endpoint, self._server, self._patient
                ).run()
        except TooLongError as error:
            error.question = question
            raise
        answer = read(content)
        if known is None:
            self._ledger.remember(self._cache_key(question), content)
        return answer

    def remember_split(self, question: Question) -> None:
        """Its halves were answered, so a later run need not pay to learn that the whole is too long."""
        self._ledger.remember(self._cache_key(question), _SPLIT)

    def _cache_key(self, question: Question) -> str:
        return digest("q", self._endpoint.url, self._options.model, question.text, length=40)


class _Call:
    """The tries at one question. Each method that meets a failure prepares the next try, or raises."""

    def __init__(
        self,
        question: Question,
        options: EngineOptions,
        ledger: Ledger,
        endpoint: Endpoint,
        server: Server,
        patient: bool,
    ) -> None:
        self._question, self._options, self._ledger = question, options, ledger
        self._endpoint, self._server, self._patient = endpoint, server, patient
        self._pace = server.pace if patient else Pace()
        self._own_dialect: Dialect | None = None
        self._dialect = server.dialect
        self._failures: Counter[object] = Counter()
        self._answers_seen = self._pace.answers

    def run(self) -> str:
        while True:
            with self._pace.turn(self._options.concurrency, self._ledger.check) as turn:
                self._dialect = self._own_dialect or self._server.dialect
                parameters = self._dialect.parameters(self._question)
                try:
                    reply = self._endpoint.complete(
                        self._options.model, self._question, parameters, self._options.timeout
                    )
                except TimeoutError:
                    self._timed_out(turn)
                except UnreachableError:
                    self._wait(Failure.AWAY, self._endpoint.unreachable_error())
                else:
                    if isinstance(reply, Complaint):
                        self._complained(reply, turn)
                    elif content := self._answered(reply, turn):
                        return content

    def _answered(self, reply: Completion, turn: Turn) -> str | None:
        self._pace.answered(turn, self._options.timeout)
        self._server.answered_tasks.add(self._question.task)
        self._server.dialect = self._own_dialect or self._server.dialect
        self._ledger.spend(reply.usage)
        if reply.prompt_was_cut:
            raise TooLongError(
                f"The server read only {reply.usage.prompt_tokens:,} tokens of the prompt; {_LONGER_CONTEXT}."
            )
        if reply.finish_reason == "length":
            roomier = self._dialect.with_room_to_think(self._question) if reply.thought else None
            self._change(roomier, TooLongError(f"The reply was cut off at the length limit; {_LONGER_CONTEXT}."))
            return None
        if reply.refusal or reply.finish_reason == "content_filter":
            raise PassageError(f"The model refused ({reply.refusal or 'content filter'}); use another.")
        if not reply.content.strip():
            raise PassageError("The model's reply was empty; retry, or use another model.")
        return reply.content

    def _timed_out(self, turn: Turn) -> None:
        """A server with few slots queues the other calls, and their wait counts against the timeout."""
        message = f"The server did not answer within {self._options.timeout:g} seconds; retry, or raise the timeout."
        self._failures[TimeoutError] += 1
        if turn.crowd > 1:
            self._pace.slow_down(turn)
        else:
            self._pace.silences += 1
            if self._pace.silences >= _MOST_SILENCES:
                self._pace.silences = 0
                raise ServerError(message)
        if turn.crowd == 1 or self._failures[TimeoutError] > _FEW_TRIES:
            raise PassageError(message)

    def _complained(self, complaint: Complaint, turn: Turn) -> None:
        dialect, url = self._dialect, self._endpoint.url
        said = f"{complaint.status}: {self._endpoint.excerpt(complaint.message or complaint.code)}"
        refused = PassageError(f"The server refused the request ({said}); check the model, and retry.")
        match failure := complaint.failure:
            case Failure.FORBIDDEN if self._pace.has_answered_lately:
                raise refused
            case Failure.BAD_KEY | Failure.FORBIDDEN:
                raise self._endpoint.key_error(complaint)
            case Failure.NO_QUOTA:
                raise ServerError("The account is out of quota; add credit with the provider, then retry.")
            case Failure.NO_MODEL:
                model = self._options.model
                raise ServerError(f"{url} has no model '{model}'; check the name and the address, then retry.")
            case Failure.MODERATED:
                raise PassageError(
                    f"The provider's moderation refused this passage ({said}); use another model for it."
                )
            case Failure.BAD_OUTPUT:
                self._failures[failure] += 1
                if self._failures[failure] >= _FEW_TRIES:
                    raise PassageError("The model kept writing JSON of another shape; retry, or use another model.")
                if self._failures[failure] == _FEW_TRIES - 1:  # Perhaps it thinks until its budget is gone.
                    self._own_dialect = dialect.with_room_to_think(self._question) or self._own_dialect
            case Failure.TOO_LARGE:
                self._too_large(complaint, said)
            case Failure.REFUSED_TEMPERATURE:
                self._change(dialect.without_temperature(), refused)
            case Failure.REFUSED_BUDGET:
                renamed = dialect.with_renamed_budget() if "max_completion_tokens" in complaint.words else None
                self._change(renamed or dialect.without_budget(), refused)
            case Failure.REFUSED_FORMAT:
                self._change(dialect.with_plainer_format(), refused)
            case Failure.UNEXPLAINED if self._question.task not in self._server.answered_tasks or self._own_dialect:
                self._change(dialect.with_plainer_format(), refused)
            case Failure.BUSY | Failure.AWAY | Failure.BROKEN:
                if failure is Failure.BUSY:
                    self._pace.slow_down(turn)
                self._wait(failure, PassageError(f"The server kept answering {said}; retry later."), complaint.wait)
            case _:
                raise refused

    def _too_large(self, complaint: Complaint, said: str) -> None:
        """Shrink the budget first, as it may be all that does not fit, and only then the text."""
        smaller = self._dialect.with_smaller_budget(self._question, complaint.excess)
        if not smaller and complaint.status == 402:
            raise ServerError("The account is out of quota; add credit with the provider, then retry.")
        if not smaller and complaint.names_budget and not complaint.excess:
            smaller = self._dialect.without_budget()
        remedy = "use a plan or a model with a higher limit" if complaint.status in (413, 429) else _LONGER_CONTEXT
        self._change(smaller, TooLongError(f"The passage is too large for the server ({said}); {remedy}."))

    def _change(self, dialect: Dialect | None, otherwise: Exception) -> None:
        if dialect is None:
            raise otherwise
        self._own_dialect = dialect

    def _wait(self, failure: Failure, giving_up: Exception, asked: float | None = None) -> None:
        """Hold back all calls for a while. A server that has never answered is more likely wrong than away."""
        if failure is Failure.BUSY and self._pace.answers > self._answers_seen:
            self._failures[failure], self._answers_seen = 0, self._pace.answers  # Others got through, so this will.
        if asked and asked > (_LONGEST_ASKED_WAIT if self._patient else _LONGEST_PAUSE):
            raise ServerError(f"The provider's rate limit is used up; retry in {max(1, round(asked / 60))} min.")
        will_pass = failure is Failure.BUSY or (failure is Failure.AWAY and self._pace.has_answered_lately)
        self._failures[failure] += 1
        if self._failures[failure] >= (_MANY_TRIES if will_pass and self._patient else _FEW_TRIES):
            raise giving_up
        self._pace.back_off(max(asked or 0, min(_FIRST_PAUSE * 2 ** (self._failures[failure] - 1), _LONGEST_PAUSE)))
