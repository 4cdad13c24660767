"""From an upload or a click to the start of reading: first what it would do and cost, afterwards what it did."""

from __future__ import annotations

import threading
import uuid
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd
import streamlit as st

from relkg.domain.config import Config, EngineOptions
from relkg.domain.effects import Risk
from relkg.domain.text import plural
from relkg.ui import reviewer, shell
from relkg.ui.documents import results
from relkg.ui.text import muted, notice
from relkg.workspace import configuring
from relkg.workspace.documents import costs, effects, ingest, library, planning
from relkg.workspace.documents.arrivals import Gathered
from relkg.workspace.documents.plans import Action, Plan
from relkg.workspace.engines import kind_of
from relkg.workspace.session import Store


@dataclass(eq=False)
class _Upload:
    found: Gathered
    replace: bool | None
    by: str
    plan: Plan
    risk: Risk
    key: str = field(default_factory=lambda: uuid.uuid4().hex)


@dataclass
class _Again:
    """Stored documents to finish, or to read again."""

    names: Sequence[str]
    reread: bool
    duties: bool | None
    risk: Risk
    key: str = field(default_factory=lambda: uuid.uuid4().hex)


_waiting: dict[str, list[_Upload]] = defaultdict(list)
"""By workspace. They are kept by the server, so that they outlast a reload."""
_lock = threading.Lock()


def upload(store: Store, found: Gathered, *, replace: bool | None = None) -> None:
    """Start reading these files, unless something is to be confirmed first."""
    by, is_paid = reviewer.known() or "", _is_paid(store)
    for earlier in list(_waiting[store.database.location]):
        is_alike = (earlier.by, earlier.found.folder, earlier.replace) == (by, found.folder, None) and not replace
        if is_alike and _take(store, earlier) and not found.folder:  # Single files add up; a folder is given whole.
            found.arrivals[:0] = earlier.found.arrivals
    planned = _planned(store, found, replace, by)
    empty_the_widgets()
    is_plain = not planned.plan.alters or (replace and planned.risk == Risk())
    if is_plain and not (is_paid and any(planned.plan.files())):
        _start(store, planned)
    else:
        _waiting[store.database.location].append(planned)
        results.dismiss(store)
    st.rerun()


def again(store: Store, names: Sequence[str], *, reread: bool = False, duties: bool | None = None) -> None:
    """Finish these documents, or read them again, unless something is to be confirmed first."""
    wanted = _Again(names, reread, duties, effects.risk_of_rereading(store, names) if reread else Risk())
    if _is_paid(store) or wanted.risk != Risk() or (reread and len(names) > 1):
        st.session_state["again"] = wanted
    else:
        _start_again(store, wanted)
    empty_the_widgets()
    st.rerun()


def empty_the_widgets() -> None:
    """Uploaders and the list have the turn in their keys."""
    st.session_state["upload-turn"] = st.session_state.get("upload-turn", 0) + 1


def confirmation(store: Store) -> None:
    """Whatever is waiting to be started."""
    for waiting in list(_waiting[store.database.location]):
        with st.container(border=True), shell.explained():
            _confirm_upload(store, waiting)
    confirm_again(store)


def confirm_again(store: Store) -> None:
    if wanted := st.session_state.get("again"):
        _confirm_again(store, wanted)


def _forget_again() -> None:
    st.session_state.pop("again", None)
    empty_the_widgets()  # The list would ignore the first click after a dialog.


@st.dialog("Start reading?", width="medium", on_dismiss=_forget_again)
def _confirm_again(store: Store, wanted: _Again) -> None:
    """A dialog, as its buttons stand below a list that may be long."""
    with shell.explained():
        st.text(f"{plural(len(wanted.names), 'document')} to {'read again' if wanted.reread else 'finish'}.")
        if wanted.reread:
            notice(wanted.risk.in_words(), "warning" if wanted.risk.unreviewed else "info")
        _estimate(store, wanted)
        with st.container(horizontal=True):
            start, discard = st.button("Start", type="primary", key="start-again"), st.button("Discard")
        if start:
            _start_again(store, wanted)
        if start or discard:
            _forget_again()
            st.rerun()


def _confirm_upload(store: Store, waiting: _Upload) -> None:
    plan = waiting.plan
    is_anothers = waiting.by and waiting.by != reviewer.known()
    st.text(f"{f'Uploaded by {waiting.by}, and not' if is_anothers else 'Not'} started yet. {plan.in_words()}")
    if plan.alters:
        _changes(plan)
        notice(waiting.risk.in_words(), "warning" if waiting.risk.accepted else "info")
    for note in (*plan.errors, *plan.notes)[:3]:
        muted(note)
    _estimate(store, waiting)
    is_sure = not plan.deletes_many or st.checkbox(f"{plan.deletion_in_words()}, and I mean to.", key=waiting.key)
    with st.container(horizontal=True):
        start = st.button("Start", type="primary", disabled=not is_sure, key=f"start-{waiting.key}")
        only_add = "Adds the files beside the documents. Nothing is replaced, renamed or deleted."
        keep = plan.alters and st.button("Keep both", help=only_add, key=f"keep-{waiting.key}")
        discard = st.button("Discard", key=f"discard-{waiting.key}")
    if not (start or keep or discard):
        return
    if not discard:
        current = _planned(store, waiting.found, False if keep else waiting.replace, waiting.by)
        is_as_shown = keep or (current.plan.steps == plan.steps and _no_worse(current.risk, waiting.risk))
        _options(store)  # If the settings cannot work, this says so while the files are still waiting.
    if _take(store, waiting) and not discard:
        if is_as_shown:
            _start(store, current)
        else:
            _waiting[store.database.location].append(current)
            shell.flash("The documents or their edges have changed meanwhile; look at this again.", "warning")
    st.rerun()


def _no_worse(now: Risk, shown: Risk) -> bool:
    return {edge.id for edge in now.accepted} <= {edge.id for edge in shown.accepted}


def _changes(plan: Plan) -> None:
    steps = sorted(plan.steps, key=lambda step: step.action is not Action.DELETED)
    rows = [{"Change": step.action, "Document": str(step)} for step in steps if step.action is not Action.UNCHANGED]
    st.dataframe(pd.DataFrame(rows), hide_index=True, height=min(213, 38 + 35 * len(rows)))


def _estimate(store: Store, waiting: _Upload | _Again) -> None:
    """By the settings as they are now, which may have changed since the upload."""
    with shell.explained():
        config, options = store.config(), _options(store)
        if kind_of(options).costs_money:
            known: dict[str, tuple[Config, costs.Estimate]] = st.session_state.setdefault("estimates", {})
            if waiting.key not in known or known[waiting.key][0] != config:
                files = waiting.plan.files() if isinstance(waiting, _Upload) else ((n, None) for n in waiting.names)
                with st.spinner("Estimating…"):
                    reread = isinstance(waiting, _Again) and waiting.reread
                    known[waiting.key] = config, costs.estimate(store, files, options, reread=reread)
            st.text(known[waiting.key][1].in_words(config, options))
            muted(configuring.what_leaves(options, config))


def _planned(store: Store, found: Gathered, replace: bool | None, by: str) -> _Upload:
    with st.spinner("Comparing with the documents…"):
        plan = planning.plan(store, found, replace=replace)
        return _Upload(found, replace, by, plan, planning.risk(store, plan))


def _take(store: Store, upload: _Upload) -> bool:
    """Of two people who click at once, only one gets it."""
    with _lock:
        waiting = _waiting[store.database.location]
        if is_there := upload in waiting:
            waiting.remove(upload)
    return is_there


def _start(store: Store, upload: _Upload) -> None:
    by, result = reviewer.known() or "", results.expect(store, upload.plan, is_folder=bool(upload.found.folder))
    result.names = ingest.start(store, upload.plan, _options(store), by)
    ingest.delete(store, upload.plan, by)


def _start_again(store: Store, wanted: _Again) -> None:
    options = _options(store).model_copy(update={"duties": wanted.duties})
    results.expect(store)
    for document in library.named(store, wanted.names):
        library.retry(store, document.name, options, everything=wanted.reread, by=reviewer.known() or "")


def _options(store: Store) -> EngineOptions:
    return configuring.options_for(store.config())


def _is_paid(store: Store) -> bool:
    return kind_of(_options(store)).costs_money
