"""Splitting a unit into words, with names, identifiers and versions masked for the parser."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import zip_longest

from relkg.domain.namesakes import Namesakes
from relkg.domain.records import Term
from relkg.domain.vague import SELF_REFERENCE
from relkg.engines.embedded.lexicon import listed
from relkg.engines.embedded.units import Span

# Stand-ins that the parser has seen thousands of times as names.
ONE, MANY = "Microsoft", "Americans"

_WORD = re.compile(
    r"""(?:e\.g|i\.e|etc|vs)\b\.? | and/or\b | \w+?(?=n['’]t\b) | n['’]t\b | (?<=\w)['’](?:s|re|ll|ve|d|m)\b
    | can(?=not\b) | `[^`]{1,60}`
    | (?:(?<![\w)])(?:--?|[./@$~]+)(?=[^\W\d]))? \w+ (?:(?:[-‑./@=&#]|::?|://)\w+)* (?:\+\+|[+#](?!\w)|\(\))?
    | \S""",
    re.VERBOSE,
)
_FILLER = r"(?:inter alia|at least|as a minimum|at a minimum|among others|but (?:are |is )?not limited to)"
_ASIDE = r"(?:in particular|without limitation|without undue delay|as appropriate|as the case may be)"
_PLACE = r"(?:(?:Articles?|Annex|Chapter|Section|paragraphs?|points?) [\dIVX(][\w()]*|this Article)"
_REFERRAL = r"(?:(?:referred to|set out|laid down|provided for|listed|specified) in|pursuant to|in accordance with)"
_PADDING = re.compile(
    (
        rf", (?:{_FILLER}|{_ASIDE}),|\b{_FILLER}\b|(?:(?<=have)|(?<=has)|(?<=put)) in place\b(?! of)"
        r"|(?:(?<=including)|(?<=such as)),? for (?:example|instance)\b,?"
        r"|(?:(?<=shall)|(?<=should)), (?!where|if|unless|when|subject)[^,;:]{3,80},(?= (?!and|or)[a-z])"
        rf"|\b(?:as |(?:designated|adopted|established|appointed|issued) )?{_REFERRAL} "
        rf"{_PLACE}(?:(?:,| of| and| or) (?:{_PLACE}|[\d(][\w()]*))*"
    ).replace(" ", r"\s")
)
_DEFINED = re.compile(r"[‘“'\"]([^‘’“”\"]{2,70})[’”'\"](?= (?:\([^()]*\) )?means\b)")
_IDENTIFIER = re.compile(r"[a-z][A-Z]|[_./@=$+#`:]|\(\)|^-|[^\W\d]-?\d|^[A-Z]{2}")
_ADJECTIVE = re.compile(
    r"[-‑](?:\w+ed|specific|level|wide|native|\w+ble|free|like|\w+ant|aware)$|^(?:non|multi)-|^built-in$"
)
_VERSION = re.compile(r"v?\d+(?:[./:-][\dx]+)*[a-z+]?")
_NUMBERED = re.compile(r"(?P<product>.+?)(?: [Vv]ersion)?\sv?(?P<number>\d+(?:\.[\dx]+)+|(?<=v)\d+)")
_EXAMPLES = {"e.g.", "e.g", "such", "like", "including", "formerly"}
_QUOTES = frozenset("\"“”‘’'«»*")


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    start: int
    end: int
    shown: str
    """What the parser is given."""
    is_name: bool = False
    term: Term | None = None
    version: str = ""
    """Of a name such as "Zeta 1.4": "1.4", or "1.4 and later"."""
    alias: Word | None = None
    """The name that followed it in brackets: "a small shim (zorblat)"."""
    cue: str = ""
    """Of a column's header: the cue that it stands for."""


@dataclass(frozen=True)
class Glossary:
    term_of: Callable[[str], Term | None]
    longest: int


@lru_cache(maxsize=16)
def index_glossary(terms: tuple[Term, ...]) -> Glossary:
    names = {name: term for term in terms for name in (*term.aliases, term.name)}
    longest = max((len(_WORD.findall(name)) for name in names), default=0)
    return Glossary(Namesakes(terms).term_of, longest + 1 if names else 0)


def split(text: str, pieces: Sequence[Span], glossary: Glossary, known: Callable[[str], bool]) -> list[Word]:
    """The words to parse. `known` says whether a word is ordinary English."""
    words: list[Word] = []
    for piece in pieces:
        found = list(_without_padding(text, piece))
        found = list(_with_terms(text, found, glossary))
        found = [_masked(word, known, opens=at == 0) for at, word in enumerate(found)]
        found = [_name("A", w.start, w.end) if _is_letter(found, at) else w for at, w in enumerate(found)]
        words += _with_plain_heads(_without_asides(_joined_versions(_joined_names(text, found))))
    words = _with_plain_examples([word for word in words if word.text not in _QUOTES])
    if words and words[-1].text not in ".!":
        kept = words[:-1] if words[-1].text in ";:," else words
        words = [*kept, Word("", words[-1].end, words[-1].end, ".")]
    return words


def is_code(name: str) -> bool:
    """Whether a name is spelled as an identifier is: maxAge, max_age, close(), --force."""
    return bool(re.search(r"^[a-z]{2,}[A-Z]|[a-z][A-Z][a-z]+[A-Z]|_|\(\)|^[-.]|::", name))


def _without_padding(text: str, piece: Span) -> Iterator[Word]:
    """The words, but for fillers and cross-references, which part a verb from its subject or object."""
    padding = [match.span() for match in _PADDING.finditer(text, *piece)]
    if defined := _DEFINED.match(text, *piece):
        padding.append(defined.span())
        yield Word(defined[1], *defined.span(1), ONE, is_name=True)
    for match in _WORD.finditer(text, *piece):
        if not any(start <= match.start() < end for start, end in padding):
            yield Word(match[0], *match.span(), match[0])


def _name(text: str, start: int, end: int, term: Term | None = None) -> Word:
    written = text.strip("`")
    plural = re.search(r"[A-Z]s$|[a-z][A-Z][a-z]+[^su]s$| [A-Za-z]+[^su]s$", written)
    return Word(written, start, end, MANY if plural else ONE, is_name=True, term=term)


def _with_terms(text: str, words: list[Word], glossary: Glossary) -> Iterator[Word]:
    at = 0
    while at < len(words):
        found, size = words[at], 1
        longest = 0 if found.text.lower() in listed("articles") else min(glossary.longest, len(words) - at)
        for count in range(longest, 0, -1):
            start, end = found.start, words[at + count - 1].end
            term = glossary.term_of(text[start:end].strip("`"))
            if term and not (term.name.isupper() and text[start:end] in listed("function_words")):
                found, size = _name(text[start:end], start, end, term), count
                break
        yield found
        at += size


def _masked(word: Word, known: Callable[[str], bool], *, opens: bool) -> Word:
    text = word.text
    lower = text.lower()
    if word.is_name or not re.search(r"[^\W\d]", text) or lower.rstrip(".") in ("e.g", "i.e", "etc", "vs"):
        return word
    if lower == "and/or":
        return replace(word, shown="or")
    if lower in listed("auxiliaries") or lower in ("not", "n't", "n’t") or text[0] in "'’":
        return word if text == "CA" else replace(word, shown=lower.replace("’", "'"))
    if _ADJECTIVE.search(text):
        return replace(word, shown="special")
    capital = text[0].isupper() and not opens and lower not in listed("function_words")
    unknown = not all(map(known, re.split("[-‑]", lower))) and not lower.endswith(("ly", "ed", "ing"))
    # An adverb that opens sentences is known with its capital, and "Ledgerly" is not.
    unknown = unknown or (text.istitle() and lower.endswith("ly") and not known(text))
    if (
        capital
        or unknown
        or re.fullmatch("[B-HJ-Z]", text)
        or re.fullmatch("[^aeiouy]{3,}", lower)
        or _IDENTIFIER.search(text)
    ):
        return _name(text, word.start, word.end)
    return word


def _with_plain_heads(words: list[Word]) -> list[Word]:
    """Words that the parser would not take for the head of their phrase: "the event MPM", "cert-manager uses"."""
    plain = list(words)
    grammar = listed("function_words") | listed("auxiliaries") | listed("empty_nouns")
    for at, word in enumerate(words):
        before = [other.shown.lower() for other in words[max(0, at - 2) : at]]
        after = words[at + 1].text if at + 1 < len(words) else ""
        if word.is_name and re.fullmatch("[A-Z]{2,5}s?", word.text):
            if (
                len(before) == 2
                and before[0] in listed("articles")
                and before[1].isalpha()
                and before[1] not in grammar
            ):
                plain[at] = replace(word, shown="systems" if word.shown == MANY else "system")
        elif re.fullmatch("[A-Za-z][a-z]+-[a-z]+", word.shown) and after in listed("third_persons"):
            plain[at] = replace(word, shown=ONE)
    return plain


def _is_letter(words: list[Word], at: int) -> bool:
    """Whether an "A" is a label, as in "Zeta requires A", and no article."""
    if words[at].text != "A" or words[at].is_name:
        return False
    if at:
        return words[at - 1].text.isalpha()
    return len(words) > 1 and bool(re.fullmatch(r"[a-z]+[^su]s|is|may|can", words[1].text)) and len(words) < 9


def _joined_names(text: str, words: list[Word]) -> list[Word]:
    """One word for "Pod Security Admission", "TLS 1.3", "Regulation (EU) 2016/679" and "this Act"."""
    joined: list[Word] = []
    for word in words:
        if (
            word.text == ")"
            and [w.text for w in joined[-2:]] in (["(", "EU"], ["(", "EC"], ["(", "EEC"])
            and len(joined) > 2
        ):
            joined[-3:] = [_name(text[joined[-3].start : word.end], joined[-3].start, word.end)]
        elif word.text == "No" and joined and joined[-1].text.endswith(("(EU)", "(EC)", "(EEC)")):
            joined[-1] = _name(text[joined[-1].start : word.end], joined[-1].start, word.end)
        elif joined and _continues(text, joined[-1], word):
            start = joined[-1].start
            joined[-1] = _name(text[start : word.end].replace("`", ""), start, word.end)
        else:
            joined.append(word)
    return joined


def _continues(text: str, last: Word, word: Word) -> bool:
    if text[last.end : word.start] not in (" ", "\xa0") or word.term:
        return False
    if SELF_REFERENCE.fullmatch(f"{last.text} {word.text}"):
        return word.text[0].isupper()
    grammar = listed("function_words") | {"does", "did", "is", "are", "can", "has"}
    titled = last.is_name or (last.text.istitle() and last.text.lower() not in grammar)
    if _VERSION.fullmatch(word.text):
        return titled or (word.text.strip("v")[0].isdigit() and "." in word.text and _may_be_product(last))
    opener = last.text.lower()
    opening_verb = not last.is_name and (
        opener.endswith("ing") or opener in listed("openers") | listed("weak_modifiers")
    )
    opening_verb = (opening_verb and opener not in ("new", "general", "great")) or opener == "built-in"
    capitals = last.text[0].isupper() and word.text[0].isupper()
    return titled and word.is_name and capitals and not opening_verb and not last.term


def _joined_versions(words: list[Word]) -> list[Word]:
    """One spelling for "Zeta v1.4", "Zeta version 1.4" and "Zeta 1.4 release"."""
    joined: list[Word] = []
    for word, following in zip_longest(words, words[1:]):
        last = joined[-1] if joined else None
        numbered = _NUMBERED.fullmatch(word.text) if word.is_name and not word.term else None
        if numbered and numbered["product"].lower() not in ("version", "release"):
            joined.append(_versioned(numbered["product"], numbered["number"], word.start, word.end))
        elif numbered and last and (last.is_name or last.text.istitle()) and _may_be_named(last):
            joined[-1] = _versioned(last.text, numbered["number"], last.start, word.end)
        elif last and last.version and word.text == "release" and not _is_release_noun(following):
            joined[-1] = replace(last, end=word.end)
        elif last and word.text in listed("version_ranges") and last.text in ("and", "or") and _ends_in_version(joined):
            joined[-2:] = [replace(joined[-2], end=word.end, version=f"{joined[-2].version} {last.text} {word.text}")]
        else:
            joined.append(word)
    return joined


def _versioned(product: str, number: str, start: int, end: int) -> Word:
    return Word(f"{product} {number}", start, end, ONE, is_name=True, version=number)


def _is_release_noun(word: Word | None) -> bool:
    return word is not None and word.text in listed("release_nouns")


def _ends_in_version(words: list[Word]) -> bool:
    return len(words) > 1 and bool(words[-2].version)


def _may_be_named(word: Word) -> bool:
    return not word.version and word.text.lower() not in listed("function_words") | listed("openers")


def _may_be_product(word: Word) -> bool:
    lower = word.text.lower()
    return (
        lower.isalpha()
        and lower not in listed("function_words") | listed("openers")
        and not lower.endswith(("s", "ed", "ing"))
    )


def _without_asides(words: list[Word]) -> list[Word]:
    """Brackets derail the parser, so they go, unless they hold examples."""
    kept: list[Word] = []
    opened: list[int] = []
    for word in words:
        if word.text in ("(", "["):
            opened.append(len(kept))
        kept.append(word)
        if word.text in (")", "]") and opened:
            at = opened.pop()
            inside = [w.text.lower() for w in kept[at + 1 : at + 3]]
            if inside[0] in _EXAMPLES or inside == ["for", "example"]:
                kept[at], kept[-1] = replace(kept[at], shown=","), replace(word, shown=",")
            elif at and _lists_members(kept[at - 1], kept[at + 1 : -1]):
                opening = kept[at]
                kept[-1] = replace(word, shown=",")
                kept[at : at + 1] = [replace(opening, shown="such"), Word("", opening.end, opening.end, "as")]
            else:
                aside = kept[at + 1 : -1]
                del kept[at:]
                if kept and len(aside) == 1 and aside[0].is_name and re.fullmatch(r"[A-Za-z][a-z-]{3,}", aside[0].text):
                    kept[-1] = replace(kept[-1], alias=aside[0])
    return kept


def _lists_members(before: Word, inside: list[Word]) -> bool:
    """Whether a bracket is a bare list behind a plural: "brokers (Zeta, Alpha, Beta)"."""
    plural = not before.is_name and re.fullmatch("[a-z]{2,}[^su]s", before.text) is not None
    joints = sum(word.text in (",", "and", "or") for word in inside)
    grammar = listed("function_words") | listed("auxiliaries") | {"see", "i.e.", "="}
    wordy = any(word.text.lower() in grammar - {"and", "or"} or word.text.isdigit() for word in inside)
    return plural and joints > 0 and len(inside) <= 3 * joints + 2 and not wordy


def _with_plain_examples(words: list[Word]) -> list[Word]:
    """Show "e.g." and "(for example" as "such as", and "as well as" as "and", which the parser knows."""
    plain: list[Word] = []
    for word in words:
        lower = word.text.lower()
        if lower in ("e.g.", "e.g"):
            plain += [replace(word, shown="such"), Word("", word.end, word.end, "as")]
        elif lower == "example" and [w.text for w in plain[-2:]] == ["(", "for"]:
            plain[-1:] = [replace(plain[-1], shown="such"), replace(word, shown="as")]
        elif lower == "as" and [w.text for w in plain[-2:]] == ["as", "well"]:
            plain[-2:] = [Word("and", plain[-2].start, word.end, "and")]
        elif word.shown in (",", ".") and plain and plain[-1].shown == ",":
            plain[-1] = word
        elif not (word.text == "," and [w.shown for w in plain[-2:]] == ["such", "as"]):
            plain.append(word)
    return plain
