"""Provisions that lift or vary others, such as "Paragraph 1 shall not apply if…", as exceptions on their duties."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from relkg.domain.duties.identity import place_of
from relkg.domain.duties.wording import enacting_start
from relkg.domain.records import Assertion
from relkg.domain.text import DocumentText, Sentence

_SENTENCE_WORDS, _ITEM_WORDS = 90, 24
_LIFTS = re.compile(
    r"\b(?:(?:shall|do|does|will) not (?:apply|cover|extend to)|(?:shall not be|is not|are not) (?:required"
    r"|applicable)(?! to)"
    r"|(?:is|are|may be|shall be) waived)\b"
)
_VARIES = re.compile(
    r"(?i:by way of (?:derogation from|exception to)|as an exception to|notwithstanding|in derogation (?:of|from)"
    r"|exempt(?:ed)? from(?! liability)) (?P<target>(?:[^,]|,(?= (?:points?|first|second|third|of|\(?\d|\(\w\))))+)"
)
_MARKS = r"(?:\(\w{1,4}\))*"
_SERIES = r"(?:{0})(?:(?:,| and| or| to) (?:{0}))*"
_NUMBERED = re.compile(
    r"(?i:\b(?P<word>article|section|clause|rule|paragraph)s?) (?P<numbers>"
    + _SERIES.format(rf"\d+[a-z]?(?:\.\d+)*{_MARKS}|\(\d+\)")
    + r")|(?<![\w.])(?P<bare>\d+(?:\.\d+)+)"
)
_POINTS = re.compile(r"(?i:\bpoints?) (" + _SERIES.format(r"\(\w{1,4}\)") + ")")
_OTHER_ACT = re.compile(
    r"\b(?:of|to) (?:that |the )?(?:Regulation|Directive|Decision|Treaty|Charter|Annex|TFEU)\b|TFEU"
)
_SUBPARAGRAPH = re.compile(r"(?i)\b(first|second|third|fourth) (sub)?paragraph\b")
_ORDINALS = ("first", "second", "third", "fourth")
_THIS = re.compile(
    r"(?i)\b(?:this|that|these|those|such|the) (?:(?P<division>article|section)|(?P<paragraph>paragraph|clause)"
    r"|prohibition|obligation|requirement|right|rule|restriction|duty)s?$|^(?:however, )?(?:this|that)$"
)


@dataclass(frozen=True, slots=True)
class _Lifting:
    sentence: Sentence
    words: str
    """The exception as it is shown, with its own locator."""
    targets: tuple[str, ...] = ()
    """The locators that it lifts, each with all that lies under it."""
    within: tuple[int, int] | None = None
    """Where the lifted duties' quotes end, if it names a sentence or a subparagraph, which have no locator."""


class CarriedExceptions:
    def __init__(self, document: DocumentText) -> None:
        self._document = document
        self._items: dict[int, list[int]] = defaultdict(list)
        for index, sentence in enumerate(document.sentences):
            if sentence.kind == "item" and sentence.lead_in is not None:
                self._items[sentence.lead_in].append(index)
        enacted = enacting_start(document)
        self._liftings = [
            lifting
            for index, sentence in enumerate(document.sentences)
            if sentence.start >= enacted and sentence.kind != "heading"
            for lifting in self._liftings_in(index)
        ]

    @property
    def spans(self) -> list[tuple[int, int]]:
        """Where the provisions are that lift others, each with its list."""
        sentences = self._document.sentences
        ends = {sentences[lead].start: sentences[items[-1]].end for lead, items in self._items.items()}
        return [(each.sentence.start, ends.get(each.sentence.start, each.sentence.end)) for each in self._liftings]

    def added_to(self, duty: Assertion) -> Assertion:
        """The duty, with the exceptions that other provisions make to it after its own."""
        if duty.start is None or duty.end is None:
            return duty
        locator = place_of(duty, self._document) or ""
        own = duty.qualifiers.exception or ""
        carried = [each.words for each in self._liftings if _lifts(each, duty.end, locator) and each.words not in own]
        exception = "\n".join(dict.fromkeys(filter(None, [own, *carried]))) or None
        return replace(duty, qualifiers=replace(duty.qualifiers, exception=exception))

    def _liftings_in(self, index: int) -> Iterator[_Lifting]:
        sentence = self._document.sentences[index]
        words = self._document.text[sentence.start : sentence.end]
        if lifts := _LIFTS.search(words):
            begins = words.rfind("; ", 0, lifts.start()) + 1
            named, said = words[begins : lifts.start()].strip(" ,"), words[begins:].strip()
            if re.match(r"(?:Where|If|When)\b", named):  # What an opening condition names is not what is lifted.
                named = re.split(r", (?=(?i:the|this|that|paragraphs?|articles?|sections?)\b)", named)[-1]
        elif varies := _VARIES.search(words):
            named, said, begins = varies["target"], words, 0
        else:
            return
        if index and re.match(r"In (?:such|that|those|these) (?:a )?cases?\b", said):
            before = self._document.sentences[index - 1]
            said = f"{_opening(self._document.text[before.start : before.end], 40)} {said}"
        here = self._document.locator_at(sentence.start) or ""
        shown = self._with_items(index, said).removeprefix(f"{here} ")
        lifting = _Lifting(sentence, f"{here}: {shown}" if here else shown)
        if _OTHER_ACT.search(named):
            return
        targets = _targets(named, here)
        if subparagraph := _SUBPARAGRAPH.search(named):
            above = targets[0] if targets else _paragraph(here) if subparagraph[2] else _division(here)
            if not (points := _points(named, above)):
                yield replace(lifting, within=self._subparagraph(above, _ORDINALS.index(subparagraph[1].lower())))
            else:
                yield replace(lifting, targets=points)
        elif targets or _POINTS.search(named):
            above = targets[0] if targets else _paragraph(here)
            yield replace(lifting, targets=_points(named, above) or targets)
        elif this := _THIS.search(named.rpartition(", ")[2]):
            if this["division"] or this["paragraph"]:
                yield replace(lifting, targets=(self._whole(this[0], here),))
            else:
                before = sentence if begins or not index else self._document.sentences[index - 1]
                lead = before if before.lead_in is None or begins else self._document.sentences[before.lead_in]
                yield replace(lifting, within=(lead.start, before.end))

    @staticmethod
    def _whole(named: str, here: str) -> str:
        """What "this Article", "this section" or "this paragraph" stands for."""
        if re.search("(?i)article|section", named):
            is_chapter_part = "section" in named.lower() and here.startswith("Article")
            return "" if is_chapter_part else _division(here).split(".")[0]
        return _paragraph(here)

    def _subparagraph(self, locator: str, ordinal: int) -> tuple[int, int] | None:
        """The place of a provision's first, second or later line of prose, with the list that follows it."""
        text = self._document.text
        lines: list[list[int]] = []
        for sentence in self._document.sentences:
            if sentence.kind != "heading" and _is_under(self._document.locator_at(sentence.start) or "", locator):
                if not lines or (sentence.lead_in is None and "\n" in text[lines[-1][1] : sentence.start]):
                    lines.append([sentence.start, sentence.end])
                lines[-1][1] = sentence.end
        return (lines[ordinal][0], lines[ordinal][1]) if ordinal < len(lines) else None

    def _with_items(self, index: int, said: str) -> str:
        text, items = self._document.text, [self._document.sentences[item] for item in self._items.get(index, ())]
        if not said.endswith(":"):
            items = []
        marked = (text[text.rfind("\n", 0, item.start) + 1 : item.end] for item in items)
        return " ".join([_opening(said, _SENTENCE_WORDS), *(_opening(item, _ITEM_WORDS) for item in marked)])


def _lifts(lifting: _Lifting, end: int, locator: str) -> bool:
    is_own_sentence = lifting.sentence.start < end <= lifting.sentence.end
    if lifting.within:
        start, stop = lifting.within
        return start < end <= stop and (not is_own_sentence or start == lifting.sentence.start)
    return not is_own_sentence and any(_is_under(locator, target) for target in lifting.targets)


def _is_under(locator: str, provision: str) -> bool:
    locator, provision = (re.sub(r"^(?:Article|Section|Clause|Rule) ", "", each) for each in (locator, provision))
    return bool(provision) and (locator == provision or locator.startswith((f"{provision}(", f"{provision}.")))


def _division(locator: str) -> str:
    return locator.partition("(")[0]


def _paragraph(locator: str) -> str:
    numbered = re.match(r"[^(]*\(\d+\w?\)", locator)
    return numbered[0] if numbered else _division(locator)


def _targets(named: str, here: str) -> tuple[str, ...]:
    """The provisions that "paragraphs 1 and 2", "Articles 15 to 20" or "section 4.2" name, seen from `here`."""
    targets: list[str] = []
    for found in _NUMBERED.finditer(named):
        for number in _expanded(found["numbers"] or found["bare"], r"\d+[a-z]?(?:\.\d+)*(?:\(\w+\))*|\(\d+\)"):
            if number.startswith("(") and targets:  # "Article 5(1) and (2)"
                targets.append(_division(targets[-1]) + number)
            elif (found["word"] or "").lower() == "paragraph" and "." not in number:
                article = re.compile(r" of Article (\d+\w?)").match(named, found.end())
                inner = re.sub(r"^(\d+\w?)", r"(\1)", number)
                targets.append((article[1] if article else _division(here)) + inner)
            elif not named.endswith(" of ", 0, found.start()) or not targets:
                is_chapter_part = (found["word"] or "").lower() == "section" and here.startswith("Article")
                targets += [] if is_chapter_part else [number]
    return tuple(targets)


def _points(named: str, above: str) -> tuple[str, ...]:
    found = _POINTS.search(named)
    return tuple(above + point for point in _expanded(found[1], r"\(\w+\)")) if found else ()


def _expanded(series: str, member: str) -> list[str]:
    """The members of "1, 2 and 4 to 6", or of "(a) to (c)"."""

    def spelled_out(run: re.Match[str]) -> str:
        if run[1]:
            return ", ".join(map(str, range(int(run[1]), min(int(run[2]), int(run[1]) + 200) + 1)))
        return ", ".join(f"({chr(letter)})" for letter in range(ord(run[3]), ord(run[4]) + 1))

    return re.findall(
        member, re.sub(r"(?<![.\d])(\d+) to (\d+)(?![.\d])|\(([a-z])\) to \(([a-z])\)", spelled_out, series)
    )


def _opening(words: str, most: int) -> str:
    each = words.split()
    return " ".join(each) if len(each) <= most else " ".join(each[:most]).rstrip(",;") + "…"
