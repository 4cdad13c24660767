"""The sections of the Settings page."""

from __future__ import annotations

from typing import Any

import pandas as pd
import streamlit as st

from relkg.domain.config import Config
from relkg.domain.text import plural
from relkg.domain.thresholds import Thresholds
from relkg.exchange.glossary import read_glossary
from relkg.ui import shell
from relkg.ui.text import notice
from relkg.workspace import configuring
from relkg.workspace.engines import ENGINES, PRESETS, keys, preset_of
from relkg.workspace.session import Store

_OTHER_SERVER = "Another server"
_EXACT = "%g"
"""Streamlit would round a number to two places."""
_PROPOSALS = {
    "remove_fact": "Striking an assertion",
    "correct_fact": "Correcting an assertion",
    "remove_concept": "Banning a concept",
    "reclassify_concept": "Changing a concept's type",
}
_EXAMPLE = """[relations.FUNDS]
reading = "funds"
cues = ["fund", "finance"]

[concepts]
Grant = "A sum of money awarded for a purpose."
"""


def _save(store: Store, message: str = "Saved.", **changes: Any) -> None:
    with st.spinner("Saving…"):
        configuring.change(store, **changes)
    shell.flash(message)
    st.rerun()


def engine(store: Store, config: Config) -> None:
    fixed = configuring.from_environment()
    if "base_url" in fixed:
        fixed["base_url"] = keys.address(fixed["base_url"])
    now: dict[str, Any] = config.options.model_dump() | fixed
    if fixed:
        st.caption(f"Set by the environment: {', '.join(configuring.VARIABLES[name] for name in fixed)}.")
    kind = st.radio(
        "Engine",
        list(ENGINES),
        list(ENGINES).index(now["engine"]) if now["engine"] in ENGINES else 0,
        lambda name: ENGINES[name].label,
        horizontal=True,
        disabled="engine" in fixed,
    )
    chosen: dict[str, Any] = {"engine": kind}
    prices: dict[str, Any] = {}
    key = ""
    if ENGINES[kind].uses_a_server:
        first, second, third, fourth = st.columns([2, 3, 3, 3])
        offered = _preset(first, now, "base_url" in fixed)
        chosen["base_url"] = second.text_input(
            "Server", offered["base_url"], placeholder=keys.OPENAI, disabled="base_url" in fixed
        )
        key = _key_field(third, chosen["base_url"])
        chosen["model"] = _model_field(fourth, chosen["base_url"], key, offered["model"], "model" in fixed)
        if preset := preset_of(chosen["base_url"]):
            st.caption(f"{preset}: {PRESETS[preset].advice}")
        columns = st.columns(6)
        chosen["concurrency"] = columns[0].number_input("Calls at once", 1, 256, offered["concurrency"])
        chosen["timeout"] = columns[1].number_input("Timeout, seconds", 1, 86400, max(1, round(now["timeout"])))
        chosen["token_cap"] = columns[2].number_input("Token cap (0: none)", 0, None, now["token_cap"], 100_000)
        for column, name, way in ((columns[3], "input_price", "in"), (columns[4], "output_price", "out")):
            price = float(getattr(config, name))
            prices[name] = column.number_input(f"Price of 1M tokens {way}", 0.0, None, price, format=_EXACT)
        prices["currency"] = columns[5].text_input("Currency", config.currency, max_chars=8)
    options = config.options.model_copy(update=chosen)
    notice(configuring.what_leaves(options, config))
    chosen["reflexion"] = st.toggle("Reflexion: check each passage for mistakes, and propose changes", now["reflexion"])
    automatic = st.multiselect(
        "Accept without review", list(_PROPOSALS), config.auto_accept, _PROPOSALS.__getitem__, placeholder="No proposal"
    )
    with st.container(horizontal=True):
        save, test = st.button("Save", type="primary"), ENGINES[kind].uses_a_server and st.button("Test connection")
    if (save or test) and ENGINES[kind].uses_a_server and not options.model:
        notice("No model is named; type the name that the server knows it by.", "error")
    elif test:
        with st.spinner("Asking the model…"):
            notice(configuring.test_connection(options, key or None), "ok")
    elif save:
        if key:
            keys.save(options.base_url, key)
            st.session_state["keys-saved"] = st.session_state.get("keys-saved", 0) + 1  # Empties the field.
        own = {name: value for name, value in chosen.items() if name not in fixed}
        _save(store, options=own, auto_accept=automatic, **prices)


def _preset(column: Any, now: dict[str, Any], is_fixed: bool) -> dict[str, Any]:
    """The values that the fields start with: the saved ones, or those of another provider."""
    names, saved = [*PRESETS, _OTHER_SERVER], preset_of(now["base_url"]) or _OTHER_SERVER
    name = column.selectbox("Provider", names, names.index(saved), disabled=is_fixed)
    if name in (saved, _OTHER_SERVER):
        return now
    return now | {"base_url": PRESETS[name].address, "concurrency": PRESETS[name].concurrency}


def _model_field(column: Any, url: str, key: str, model: str, is_fixed: bool) -> str:
    """A field to type in, which becomes a list once the server has been asked for its models."""
    field, listed = column.container(), st.session_state.setdefault("listed-models", {})
    if not is_fixed and column.button("List the server's models", type="tertiary"):
        with column, shell.explained(), st.spinner("Asking the server…"):
            listed[url] = configuring.list_models(url, key or None)
    if is_fixed or url not in listed:
        return str(field.text_input("Model", model, disabled=is_fixed)).strip()
    names = list(dict.fromkeys(filter(None, [model, *listed[url]])))
    start = 0 if model or len(names) == 1 else None
    return str(field.selectbox("Model", names, start, accept_new_options=True) or "").strip()


def _key_field(column: Any, url: str) -> str:
    hint = "Saved for this server" if keys.key_for(url) else "None; a local server needs none"
    if from_environment := bool(keys.from_environment(url)):
        hint = "From OPENAI_API_KEY"
    told = "It is kept in a file that only this user can read, and sent only to this address."
    # Each address has its own field, so that a key typed for one is not left there for the next.
    typed = column.text_input(
        "API key",
        type="password",
        placeholder=hint,
        help=told,
        key=f"key-{keys.address(url)}-{st.session_state.get('keys-saved', 0)}",
        live="0ms",  # Otherwise a key is lost if the field is left by Tab, through its "show" button.
        disabled=from_environment,
    )
    if not from_environment and keys.key_for(url) and column.button("Forget the key", type="tertiary"):
        keys.save(url, "")
        st.rerun()
    return typed.strip()


def thresholds(store: Store, config: Config) -> None:
    st.caption(
        "Saving weighs every relation again. The first two are the gate's, and apply to what is read from then on."
    )
    restored = st.session_state.get("thresholds-restored", 0)
    with st.form("thresholds", border=False):
        values, fields = {}, list(Thresholds.model_fields.items())
        for at, (name, field) in enumerate(fields):
            if at % 3 == 0:
                columns = st.columns(3, vertical_alignment="bottom")
            value = getattr(config.thresholds, name)
            limits: Any = {"min_value": 0.0, "max_value": 1.0, "step": 0.05, "value": float(value), "format": _EXACT}
            if name == "min_sources":
                limits = {"min_value": 1, "value": value}
            key = f"{name}-{value}-{restored}"
            values[name] = columns[at % 3].number_input(str(field.description), key=key, **limits)
        with st.container(horizontal=True):
            if st.form_submit_button("Save the thresholds", type="primary"):
                _save(store, thresholds=values)
            if st.form_submit_button("Restore the defaults"):
                st.session_state["thresholds-restored"] = restored + 1  # New fields, without what was typed.
                _save(store, thresholds=Thresholds().model_dump())


def types(store: Store, config: Config) -> None:
    people = st.toggle("Read documents for the people pack too: MANAGES, WORKS_AT and LOCATED_IN", config.people)
    if people != config.people:
        _save(store, people=people)
    shown, own = st.columns([3, 2])
    relations = (
        {"Relation type": kind.name, "Reads": f"A {kind.reading} B", "Cues": ", ".join(kind.cues)}
        for kind in config.types.relations.values()
    )
    shown.dataframe(pd.DataFrame(relations), hide_index=True, height="content")
    shown.dataframe(
        pd.DataFrame(config.types.concepts.items(), columns=["Concept type", "Definition"]),
        hide_index=True,
        height="content",
    )
    with own.form("types", border=False):
        source = st.text_area("Your own types, in TOML", config.custom_types, height=260, placeholder=_EXAMPLE)
        st.caption("Also: `reverse_cues`, `meaning`, `denial`, `symmetric`, `one_way`, `opposite`, `exclusive`.")
        if st.form_submit_button("Save the types", type="primary"):
            with shell.explained():  # Beside the button. Below the tables, an error would be off the screen.
                _save(store, "Saved. Read documents again to look for new types in them.", custom_types=source)


def glossary(store: Store, config: Config) -> None:
    st.caption("A CSV or XLSX file with the columns name, aliases (separated by semicolons) and type.")
    file = st.file_uploader("Glossary", type=["csv", "tsv", "xlsx"], label_visibility="collapsed")
    if file and (terms := read_glossary(file.name, file.getvalue(), config.types)) != config.glossary:
        label = f"{'Replace the glossary with' if config.glossary else 'Use'} {plural(len(terms), 'term')}"
        if st.button(label, type="primary"):
            _save(store, "Saved. Aliases pool at once; read documents again to look for the terms.", glossary=terms)
    if not config.glossary:
        return
    only = st.toggle("Glossary only: relate no other concepts", config.options.glossary_only)
    if only != config.options.glossary_only:
        _save(store, options={"glossary_only": only})
    rows = ((term.name, "; ".join(term.aliases), term.type) for term in config.glossary)
    st.dataframe(pd.DataFrame(rows, columns=["name", "aliases", "type"]), hide_index=True)
    if st.button("Remove the glossary"):
        _save(store, glossary=(), options={"glossary_only": False})
