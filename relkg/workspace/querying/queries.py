"""The read-only questions that programs can put to a workspace. Their signatures are the REST routes' description."""

from __future__ import annotations

import re
from typing import Annotated, Any, Literal

from pydantic import Field

from relkg.domain.answers import RELATION_LISTS, Answer
from relkg.domain.answers.wording import fact
from relkg.domain.duties.register import Selection
from relkg.domain.filters import Filter
from relkg.domain.relation import Relation
from relkg.domain.schema import Schema
from relkg.domain.states import Maturity
from relkg.errors import NotFoundError, RelkgError
from relkg.workspace import configuring
from relkg.workspace.graph import concepts, relations
from relkg.workspace.querying import asking, register, searching
from relkg.workspace.querying.shapes import (
    BRIEF,
    COSTLY,
    AnswerRecord,
    Duties,
    Neighbours,
    Page,
    Passages,
    RelationRecord,
)
from relkg.workspace.review import history
from relkg.workspace.session import Store

Detail = Annotated[Literal["simple", "expert"], Field(description="expert adds the quotes and every statistic.")]
Limit = Annotated[int, Field(ge=1, le=1000, description="How many items a page has at most.")]
After = Annotated[str, Field(description="The `next` of the page before.")]
RelationType = Annotated[str | None, Field(description="A relation type, such as REQUIRES.")]
ConceptName = Annotated[str, Field(description="A concept's name, alias or id.")]
SearchText = Annotated[str, Field(description="A question, or any words. Quotes and operators are just text.")]
DutyType = Annotated[str, Field(description="MUST, MUST_NOT, MAY or PROHIBITS.")]


class Queries:
    def __init__(self, store: Store) -> None:
        self._store = store

    def answer(
        self,
        question: str | None = None,
        subject: str | None = None,
        type: RelationType = None,
        object: str | None = None,
        detail: Detail = "simple",
    ) -> AnswerRecord:
        """Answer a question, or check a triple of which any part but both ends may be left out."""
        if question is not None and any((subject, type, object)):
            raise RelkgError("Both a question and a triple were given; give one.")
        if question is None:
            found = asking.look_up(self._store, subject, type, object)
        else:
            found = asking.ask(self._store, question, configuring.options_for(self._store.config()))
        return self._answer(found, detail)

    def path(self, start: str, goal: str, detail: Detail = "simple") -> AnswerRecord:
        """Find a shortest chain of validated edges between two concepts."""
        return self._answer(asking.path(self._store, start, goal), detail)

    def duties(
        self,
        party: str = "",
        type: DutyType = "",
        document: str = "",
        words: Annotated[str, Field(description="Words that a duty or its quote must hold.")] = "",
        unreviewed: Annotated[bool, Field(description="Whether to add those that nobody has reviewed.")] = False,
        limit: Limit = 100,
        after: After = "",
    ) -> Duties:
        """List the duties in the order of their documents, a page at a time."""
        if not re.fullmatch("[0-9]{0,9}", after):
            raise RelkgError("That page is unknown; give the `next` of the page before as `after`.")
        parties, documents, types = ((each,) if each else () for each in (party, document, type))
        found = register.select(self._store, Selection(parties, documents, types, words=words, unreviewed=unreviewed))
        end = int(after or 0) + limit
        items = [entry.cells() for entry in found.entries[end - limit : end]]
        return {"items": items, "next": str(end) if found.entries[end:] else None, "unreviewed": found.unreviewed}

    def search(
        self,
        text: SearchText,
        limit: Annotated[int, Field(ge=1, le=searching.MOST)] = searching.USUAL,
    ) -> Passages:
        """Find the sentences of the documents that match best, each with its place and its neighbours."""
        return {"items": list(map(vars, searching.search(self._store, text, limit)))}

    def relations(
        self,
        maturity: str | None = None,
        type: RelationType = None,
        limit: Limit = 100,
        after: After = "",
        detail: Detail = "simple",
    ) -> Page:
        """List the relations, a page at a time."""
        return self._page(maturity, type, None, limit, after, detail)

    def edges(
        self, type: RelationType = None, limit: Limit = 100, after: After = "", detail: Detail = "simple"
    ) -> Page:
        """List the validated relations, a page at a time."""
        return self._page(Maturity.VALIDATED, type, None, limit, after, detail)

    def relation(self, id: str) -> RelationRecord:
        """One relation, with its quotes and decisions."""
        if found := relations.get(self._store, id):
            return self._with_decisions(found)
        raise NotFoundError("There is no relation with that id; take one from the list of relations.")

    def neighbours(
        self,
        name: ConceptName,
        maturity: Annotated[str, Field(description='A maturity, or "any".')] = "VALIDATED",
        type: RelationType = None,
        limit: Limit = 100,
        after: After = "",
        detail: Detail = "simple",
    ) -> Neighbours:
        """A concept's validated edges, and the concepts at their other ends."""
        concept = concepts.get(self._store, name) or concepts.named(self._store, name)
        page = self._page(None if maturity == "any" else maturity, type, concept.key, limit, after, detail)
        ends = ((i, end) for i in page["items"] for end in ("subject", "object") if i[f"{end}_id"] != concept.id)
        others = {i[f"{end}_id"]: {"id": i[f"{end}_id"], "name": i[end], "type": i[f"{end}_type"]} for i, end in ends}
        about = {each: getattr(concept, each) for each in ("id", "name", "type", "aliases", "mentions", "relations")}
        return {"concept": about, "neighbours": list(others.values()), **page}

    def health(self) -> dict[str, str]:
        """Whether the database answers."""
        self._store.config()
        return {"status": "ok"}

    def _answer(self, found: Answer, detail: str) -> AnswerRecord:
        schema = self._store.config().types

        def shown(relation: Relation) -> RelationRecord:
            if detail == "expert":
                return self._with_decisions(relation)
            return {name: value for name, value in _record(relation, schema).items() if name in BRIEF}

        return found.to_dict() | {name: list(map(shown, getattr(found, name))) for name in RELATION_LISTS}

    def _with_decisions(self, relation: Relation) -> RelationRecord:
        return _record(relation, self._store.config().types) | {
            "decisions": [vars(line) for line in history.lines(self._store, relation.id)]
        }

    def _page(
        self, maturity: str | None, kind: str | None, concept: str | None, limit: int, after: str, detail: str
    ) -> Page:
        where = Filter(
            maturities=(relations.known_maturity(maturity),) if maturity else (),
            types=() if kind is None else (self._store.config().types.known(kind),),
            concept=concept,
        )
        found, more = relations.page(self._store, where, after, limit, evidence=detail == "expert")
        left_out = () if detail == "expert" else COSTLY
        schema = self._store.config().types
        records = (_record(each, schema) for each in found)
        items = [{name: value for name, value in each.items() if name not in left_out} for each in records]
        return {"items": items, "next": found[-1].id if more else None}


def _record(relation: Relation, schema: Schema) -> dict[str, Any]:
    return relation.to_dict() | {"fact": fact(relation, schema)}
