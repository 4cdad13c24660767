"""An answer: its headline, the relations or paths behind it, and the passages that the search found."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

import streamlit as st

from relkg.domain import answers
from relkg.domain.answers import Answer, wording
from relkg.domain.config import Config
from relkg.domain.relation import Evidence, Relation
from relkg.domain.schema import Schema
from relkg.domain.search.excerpts import Excerpt
from relkg.domain.states import Maturity, Stance
from relkg.exchange.palette import ANSWER_LOOKS, MATURITY_LOOKS
from relkg.ui import shell
from relkg.ui.review.cards import statistics
from relkg.ui.text import badge, highlighted, marked, markup, muted
from relkg.workspace.review import history
from relkg.workspace.session import Store

_COLOURS = {name: colour for name, (_, colour) in ANSWER_LOOKS.items()} | {
    answers.NO_LONGER: MATURITY_LOOKS["ENDED"][1]
}
_DETAILED, _UNSCROLLED = 20, 6
_QUOTES = 50
_SIDES = {Stance.SUPPORTS: "For: ", Stance.EXCEPTS: "Exception: ", Stance.PREDATES: "Earlier: "}
_AROUND = 220
"""How many characters of its neighbours are shown on each side of a sentence."""


def show(store: Store, found: Answer) -> None:
    config = store.config()
    # The colour is that of the verdict on the question, so a "No" is never green.
    colour = _COLOURS[answers.NO_LONGER if found.standing == answers.NO_LONGER else found.answer]
    lead = f"{badge(found.lead, colour)} " if found.lead else ""
    st.html(f'<div class="rk-answer"><p>{lead}{escape(found.sentence)}</p></div>')
    if found.understood:
        muted(f"Read as: {found.read_as}")
    else:
        near = f"Did you mean {' or '.join(found.did_you_mean)}? " if found.did_you_mean else ""
        muted(f"{near}For a verdict, pick a subject, a type and an object above.")
    behind = [*found.relations, *found.history]
    if found.paths:
        _paths(found, config)
    elif len(behind) == 1 and found.understood:
        st.html("".join(map(_quote, _first_quote(behind[0]))))
    elif behind and found.understood:
        _list(behind, config)
    if others := found.related if found.understood else behind:
        if found.passages:  # The text is then the likelier to answer, so it stays in view.
            with st.expander(f"What the graph holds on these concepts ({len(others)})"):
                _list(others, config)
        else:
            st.markdown("**What the graph holds on these concepts**")
            _list(others, config)
    everything = [*behind, *found.related]
    if everything and st.toggle("Details"):
        for relation in everything[:_DETAILED]:
            with st.container(border=True):
                _details(store, relation, config.types)
        if len(everything) > _DETAILED:
            st.caption(f"These are the first {_DETAILED}; a narrower question shows the others.")
    if found.passages:
        st.markdown("**What the documents say**")
    for excerpt in found.passages:
        _passage(excerpt)


def _list(found: Sequence[Relation], config: Config) -> None:
    """In lines that wrap, since a table's cell would cut off a fact's exceptions."""
    lines = []
    for each in found:
        source = next((item.citation for item in _first_quote(each)), each.decided_by or "")
        lines.append(_line(each, config, f' <span class="rk-muted">{escape(source)}</span>'))
    st.container(border=True, height=300 if len(found) > _UNSCROLLED else "content").html("".join(lines))


def _line(relation: Relation, config: Config, after: str = "") -> str:
    standing = answers.standing_of(relation)
    said = escape(wording.noted_fact(relation, config.types, config.thresholds))
    return f'<p class="rk-line">{badge(answers.label(standing), _COLOURS[standing])} &nbsp;{said}{after}</p>'


def _paths(found: Answer, config: Config) -> None:
    steps = {each.id: each for each in found.relations}
    for path in found.paths[:_DETAILED]:
        lines = []
        for step in map(steps.__getitem__, path):
            lines += [_line(step, config), *map(_quote, _first_quote(step))]
        st.container(border=True).html("".join(lines))
    if len(found.paths) > _DETAILED:
        st.caption(f"These are the first {_DETAILED} paths. This list has the steps of all.")
        _list(found.relations, config)


def _first_quote(relation: Relation) -> list[Evidence]:
    """The first quote that says what the answer says, or one for each side where the sources disagree."""
    if relation.answer == answers.CONTESTED:
        return relation.supporting[:1] + relation.against[:1]
    if relation.is_denial or relation.maturity is Maturity.ENDED:
        return (relation.taking(Stance.ENDS) or relation.against)[:1]
    return relation.supporting[:1] + relation.excepting[:1]


def _quote(item: Evidence, side: str = "") -> str:
    source = escape(", ".join(filter(None, (item.citation, item.document_date))))
    return f'<p class="rk-line">{side}“{markup(highlighted(item))}” <span class="rk-muted">{source}</span></p>'


def _passage(excerpt: Excerpt) -> None:
    before, _, after = excerpt.text.partition(excerpt.sentence)
    before = before if len(before) <= _AROUND else "… " + before[-_AROUND:].split(" ", 1)[-1]
    after = after if len(after) <= _AROUND else after[:_AROUND].rsplit(" ", 1)[0] + " …"
    text = markup(marked(before + excerpt.sentence + after, [(len(before), len(before + excerpt.sentence), "quote")]))
    with st.container(border=True, gap="small"):
        with st.container(horizontal=True, vertical_alignment="center"):
            muted(excerpt.citation)
            shell.link("documents", "Open it", document=excerpt.document, at=f"{excerpt.start}-{excerpt.end}")
        st.html(f'<div class="rk-text">{text}</div>')


def _details(store: Store, relation: Relation, schema: Schema) -> None:
    figures = " · ".join(f"{name}: {value}" for name, value in statistics(relation))
    quotes = [*relation.evidence, *relation.opposing]
    lines = [
        f"<b>{escape(wording.fact(relation, schema))}</b> &nbsp;{badge(*MATURITY_LOOKS[relation.maturity])}",
        escape("; ".join(relation.reasons)),
        f'<span class="rk-muted">{escape(figures)}</span>',
    ]
    sides = [_SIDES.get(item.stance, "Against: ") for item in quotes[:_QUOTES]]
    after = [f"and {len(quotes) - _QUOTES:,} more quotes, which an export holds"] if len(quotes) > _QUOTES else []
    for line in history.lines(store, relation.id):
        remarks = "".join(f" ({remark})" for remark in (line.note, line.status) if remark not in ("", "standing"))
        after.append(escape(f"{line.made_at[:10]}, {line.reviewer}: {line.action}{remarks}"))
    paragraph = '<p class="rk-line">{}</p>'.format
    st.html("".join((*map(paragraph, lines), *map(_quote, quotes, sides), *map(paragraph, after))))
    shell.link("review", "Review it", relation=relation.id)
