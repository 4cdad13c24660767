"""Telling which document each arriving file is, if any: the same, a new version, or one under a new name."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import partial
from itertools import count
from pathlib import PurePosixPath

from relkg.domain.effects import Risk
from relkg.domain.likeness import SHARES_MOST, SHARES_SOME, Likeness
from relkg.domain.states import DocumentStatus
from relkg.domain.stored import StoredDocument
from relkg.domain.text import DocumentText
from relkg.errors import RelkgError
from relkg.reading.isolated import read_in_isolation
from relkg.store import documents
from relkg.workspace.documents import effects, library
from relkg.workspace.documents.arrivals import Arrival, Gathered, is_still_there, place_of
from relkg.workspace.documents.plans import Action, Plan, Step
from relkg.workspace.session import Store

_NUMBERED = re.compile(r" \(\d+\)(?=(?:\.[^./]*)?$)")


def plan(store: Store, found: Gathered, *, replace: bool | None = None) -> Plan:
    """`replace` says whether a file takes the place of the document with its name. None leaves that to their texts.

    With False, no document is replaced, renamed or deleted.
    """
    return _Planner(store, found, replace).plan()


def risk(store: Store, planned: Plan) -> Risk:
    going: dict[str, effects.NewText | None] = {step.name: None for step in planned.taking(Action.DELETED)}
    for step in planned.steps:
        if step.is_new_version and step.was and step.arrival:
            going[step.was] = partial(_text_or_none, step.arrival)
    return effects.risk_of(store, going)


def _text_or_none(arrival: Arrival) -> DocumentText | None:
    try:
        return read_in_isolation(arrival.name, arrival.read())
    except RelkgError:
        return None


class _Planner:
    """Each pass settles the files that it can, from the surest sign to the least sure."""

    def __init__(self, store: Store, found: Gathered, replace: bool | None) -> None:
        self._store, self._found, self._replace = store, found, replace
        with store.read() as tx:
            self._known = documents.listed(tx.db)
        self._plan = Plan([], list(found.notes), list(found.errors))
        at_place = {place_of(each.source): each for each in self._known if each.source}
        self._names = {each.name for each in self._known}
        self._claimed: set[str] = set()
        given = {place_of(each.source) if each.source else at: each for at, each in enumerate(found.arrivals)}
        self._left = [_File(each, at_place.get(str(place))) for place, each in given.items()]
        own = {place: each for place, each in at_place.items() if found.speaks_for(place)}
        self._plan.in_folder = len(own)
        self._gone = [each for place, each in own.items() if place not in given and replace is not False]
        self._namesakes = defaultdict(list)
        for each in self._known:
            for name in {each.name, _NUMBERED.sub("", each.name)}:
                self._namesakes[name].append(each)
        self._gone_with = {each.sha256: each for each in self._gone}

    def plan(self) -> Plan:
        for settle in (self._from_same_place, self._same_name_and_bytes, self._same_bytes_moved, self._same_name):
            self._left = [file for file in self._left if not settle(file)]
        self._skip_duplicates()
        self._find_edited_and_moved()
        for file in self._left:
            self._add(file)
        self._plan.steps += [Step(Action.DELETED, each.name, each.name) for each in self._unclaimed(self._gone)]
        self._plan.steps.sort(key=lambda step: (list(Action).index(step.action), step.name))
        return self._plan

    def _from_same_place(self, file: _File) -> bool:
        if not file.document or (self._replace is False and file.sha256 != file.document.sha256):
            return False
        return self._take(file, file.document)

    def _same_name_and_bytes(self, file: _File) -> bool:
        same = [each for each in self._unclaimed(self._namesakes[file.name]) if each.sha256 == file.sha256]
        return bool(same and file.sha256) and self._take(file, same[0])

    def _same_bytes_moved(self, file: _File) -> bool:
        gone = self._gone_with.get(file.sha256) if file.sha256 else None
        return gone is not None and gone.id not in self._claimed and self._take(file, gone, renamed=True)

    def _same_name(self, file: _File) -> bool:
        namesakes = self._unclaimed(self._namesakes[file.name]) if self._replace is not False else []
        for each in (each for each in namesakes if each.name == file.name):
            if self._replace or (self._likeness(each) is None and not is_still_there(each.source)):
                return self._take(file, each)  # It was only imported, or could not be read.
        if self._found.folder:  # A sync leaves alone what another folder still holds.
            namesakes = [each for each in namesakes if not is_still_there(each.source)]
        if not namesakes:
            return False
        try:
            likeness = Likeness.of(read_in_isolation(file.name, file.arrival.read()).text)
        except RelkgError as error:
            self._plan.errors.append(f"{file.name}: {error} The document with that name stays as it is.")
            return True
        shares = {each.id: likeness.to(other) for each in namesakes if (other := self._likeness(each))}
        best = max(namesakes, key=lambda each: shares.get(each.id, 0))
        return shares.get(best.id, 0) >= SHARES_SOME and self._take(file, best)

    def _skip_duplicates(self) -> None:
        """The same bytes in the same format are one document, under the name that came first."""
        held = {each.name: each.sha256 for each in self._known if each.status is not DocumentStatus.FAILED}
        for each in self._gone:
            held.pop(each.name, None)
        for step in self._plan.steps:
            if step.arrival and (step.is_new_version or step.action is Action.RENAMED):
                held[step.name] = _File(step.arrival).sha256
        holders = {(sha256, _suffix(name)): name for name, sha256 in held.items() if sha256}
        left = []
        for file in self._left:
            key = (file.sha256, _suffix(file.name))
            if file.sha256 and not file.is_blank and key in holders:
                self._plan.notes.append(f"Skipped {file.name}: it has the same bytes as {holders[key]}.")
            else:
                holders[file.sha256 or "", key[1]] = file.name
                left.append(file)
        self._left = left

    def _find_edited_and_moved(self) -> None:
        gone = [(each, likeness) for each in self._unclaimed(self._gone) if (likeness := self._likeness(each))]
        matches = []
        for number, file in enumerate(self._left if gone else ()):
            text = _text_or_none(file.arrival)
            own = text and Likeness.of(text.text)
            for at, (each, likeness) in enumerate(gone):
                is_namesake = PurePosixPath(each.name).stem == PurePosixPath(file.name).stem
                # A namesake that cannot be read may be the document, which is then kept until it can.
                share = own.to(likeness) if own else SHARES_SOME
                if share >= (SHARES_SOME if is_namesake else SHARES_MOST):
                    growth = abs(len(own.runs) - len(likeness.runs)) if own else 0
                    matches.append((-share, not is_namesake, growth, number, at))
        taken = set()
        for *_, number, at in sorted(matches):
            if number not in taken and gone[at][0].id not in self._claimed:
                taken.add(number)
                self._take(self._left[number], gone[at][0], renamed=True)
        self._left = [file for number, file in enumerate(self._left) if number not in taken]

    def _take(self, file: _File, document: StoredDocument, *, renamed: bool = False) -> bool:
        """The file is this document."""
        self._claimed.add(document.id)
        differs = file.sha256 is not None and file.sha256 != document.sha256
        is_done = document.status is DocumentStatus.DONE and file.sha256 is not None
        action = Action.CHANGED if differs else Action.UNCHANGED if is_done else Action.UNFINISHED
        name = self._free(file.name) if renamed and file.name != document.name else document.name
        source = file.arrival.source if differs or self._replace or not is_still_there(document.source) else None
        if renamed:
            action, source = Action.RENAMED, file.arrival.source
        moved_to = None if source == document.source else source
        self._plan.steps.append(Step(action, name, document.name, differs, moved_to, file.arrival))
        return True

    def _add(self, file: _File) -> None:
        name = self._free(file.name)
        if name != file.name:
            self._plan.notes.append(f"Another document is named {file.name}, so this one is kept beside it as {name}.")
        source = None if file.document else file.arrival.source  # One place holds one document.
        self._plan.steps.append(Step(Action.ADDED, name, source=source, arrival=file.arrival))

    def _free(self, name: str) -> str:
        suffix = PurePosixPath(name).suffix
        numbered = (f"{name.removesuffix(suffix)} ({number}){suffix}" for number in count(2))
        free = name if name not in self._names else next(each for each in numbered if each not in self._names)
        self._names.add(free)
        return free

    def _unclaimed(self, some: list[StoredDocument]) -> list[StoredDocument]:
        return [each for each in some if each.id not in self._claimed]

    def _likeness(self, document: StoredDocument) -> Likeness | None:
        """Of its text or, while it waits to be read, of its file."""
        with self._store.read() as tx:
            text = documents.text(tx.db, document.id)
            data = None if text else documents.file(tx.db, document.id, document.sha256 or "")
        text = text or (_text_or_none(Arrival(document.name, data)) if data else None)
        return Likeness.of(text.text) if text else None


class _File:
    def __init__(self, arrival: Arrival, document: StoredDocument | None = None) -> None:
        """`document` is the one that came from the same place."""
        self.arrival, self.name, self.document = arrival, arrival.name, document
        try:
            data = arrival.read()
            self.sha256: str | None = library.checksum(data)
        except RelkgError:
            data, self.sha256 = b"", None
        self.is_blank = not data or data.isspace()


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()
