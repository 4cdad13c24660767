"""A table row as short sentences: its subject, a column's header and that column's cell."""

from __future__ import annotations

from relkg.domain.tables import plain_title
from relkg.engines.embedded.cues import Cue, senses_of
from relkg.engines.embedded.lexicon import listed, table
from relkg.engines.embedded.units import Row, Span
from relkg.engines.embedded.words import ONE, Glossary, Word

MAX_WORDS = 5


def row_words(text: str, row: Row, glossary: Glossary, cues: dict[str, list[Cue]]) -> list[Word]:
    """No words unless the header is a cue and both cells are names."""
    header = text[slice(*row.header)]
    cue = table("lexicon")["headers"].get(plain_title(header), plain_title(header))
    first, last = (_cell(text, span, glossary) for span in (row.subject, row.value))
    if first is None or last is None or not senses_of(cue, cues):
        return []
    return [first, Word(header, *row.header, "requires", cue=cue), last, Word("", last.end, last.end, ".")]


def _cell(text: str, span: Span, glossary: Glossary) -> Word | None:
    name = text[slice(*span)].split(" (")[0].strip("`")
    words = name.lower().split()
    grammar = listed("function_words") | listed("auxiliaries")
    if not 0 < len(words) <= MAX_WORDS or name.lower() in listed("blank_cells") or name.endswith("."):
        return None
    if not name[0].isalpha() or (not name.isupper() and grammar.intersection(words) - {"of"}):
        return None
    return Word(name, *span, ONE, is_name=True, term=glossary.term_of(name))
