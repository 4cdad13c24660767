"""Files on their way in, and where each comes from.

A document's source is the absolute path of its file or, for one in an uploaded folder, `UPLOADED` and its name.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from relkg.domain.names import storable
from relkg.errors import RelkgError
from relkg.reading import SUFFIXES, check_size
from relkg.reading.formats import suffix_of

UPLOADED = "upload:"


@dataclass(frozen=True)
class Arrival:
    name: str
    content: bytes | Path = field(repr=False)
    source: str | None = None
    """None for pasted text, or a file that was uploaded alone."""

    def read(self) -> bytes:
        if isinstance(self.content, bytes):
            check_size(len(self.content))
            return self.content
        try:
            check_size(self.content.stat().st_size)
            return self.content.read_bytes()
        except OSError as error:
            raise RelkgError(f"The file cannot be opened ({error.strerror}); check its permissions.") from error


@dataclass
class Gathered:
    """What was found under some paths, or in an upload."""

    arrivals: list[Arrival] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was skipped, and why."""
    errors: list[str] = field(default_factory=list)
    unseen: list[str] = field(default_factory=list)
    """The folders and links that were not entered."""
    folder: str | None = None
    """For a sync, the folder that the documents are to match."""

    def speaks_for(self, place: str) -> bool:
        """Whether the file at this place would be among the arrivals if it existed."""
        if not self.folder or not _is_under(place, self.folder):
            return False
        return is_wanted(place.removeprefix(self.folder)) and not any(_is_under(place, each) for each in self.unseen)


def _is_under(place: str, folder: str) -> bool:
    return PurePosixPath(place).is_relative_to(folder)


def is_wanted(relative_path: str) -> bool:
    """Whether a file found in a folder is a document: of a format that is read, and not hidden."""
    path = PurePosixPath(relative_path)
    return path.suffix.lower() in SUFFIXES and not any(part.startswith((".", "~$")) for part in path.parts)


def place_of(source: str) -> str:
    """The same for two paths to one file's folder, so that a folder may be reached by a link."""
    if source.startswith(UPLOADED):
        return source
    folder, name = os.path.split(source)
    return _as_text(Path(os.path.realpath(folder), name))


def is_still_there(source: str | None) -> bool:
    return source is not None and not source.startswith(UPLOADED) and os.path.exists(source)


def _source(path: Path) -> str:
    """Links are left as they are, as one may come to point at next week's folder."""
    return _as_text(path.parent.resolve() / path.name if ".." in path.parts else path.absolute())


def _as_text(path: Path) -> str:
    """Two names that are not valid UTF-8 stay two."""
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")


def at(paths: Iterable[str | Path]) -> Gathered:
    """The documents under these paths."""
    found = Gathered()
    for given in map(Path, paths):
        if os.path.isdir(given):
            before, errors = len(found.arrivals), len(found.errors)
            _walk(given, found)
            if (len(found.arrivals), len(found.errors)) == (before, errors):
                found.errors.append(f"{given} holds no document; relkg reads {', '.join(SUFFIXES)}.")
        elif os.path.exists(given):
            found.arrivals.append(Arrival(storable(given.name), given, _source(given)))
        else:
            found.errors.append(f"{given} does not exist; check the path.")
    return found


def in_folder(folder: str | Path) -> Gathered:
    """For a sync. A folder that is missing or empty may only be unmounted, so it is refused."""
    if not os.path.isdir(folder):
        what = "is not a folder" if os.path.exists(folder) else "does not exist"
        raise RelkgError(f"{folder} {what}, so nothing was changed; check the path.")
    found = at([folder])
    if not found.arrivals:
        raise RelkgError(f"Nothing was changed: {found.errors[0]}")
    found.folder = _as_text(Path(folder).resolve())
    return found


def uploaded_files(files: Iterable[tuple[str, bytes]]) -> Gathered:
    """A file of a format that is not read is refused at once, so it leaves no failed document behind."""
    found = Gathered()
    for name, data in files:
        try:
            suffix_of(name)
        except RelkgError as error:
            found.errors.append(f"{name}: {error}")
        else:
            found.arrivals.append(Arrival(storable(name), data))
    return found


def uploaded_folder(files: Iterable[tuple[str, bytes]]) -> Gathered:
    """From files whose names begin with their folder's."""
    found, skipped = Gathered(), []
    for name, data in ((storable(name), data) for name, data in files):
        if is_wanted(name.partition("/")[2] or name):
            found.arrivals.append(Arrival(name, data, UPLOADED + name))
        else:
            skipped.append(name)
    tops = {each.name.partition("/")[0] for each in found.arrivals if "/" in each.name}
    found.folder = UPLOADED + tops.pop() if len(tops) == 1 else None
    if skipped:
        found.notes.append(f"Skipped {len(skipped):,} hidden or of another format, such as {skipped[0]}.")
    if not found.arrivals:
        found.errors.append(f"The folder holds no document; relkg reads {', '.join(SUFFIXES)}.")
    return found


def _walk(folder: Path, found: Gathered) -> None:
    def not_entered(path: Path, sentences: list[str], why: str) -> None:
        sentences.append(f"{path} {why}")
        found.unseen.append(place_of(_source(path)))

    def unreadable(error: OSError) -> None:
        not_entered(Path(error.filename), found.errors, f"cannot be entered ({error.strerror}); check its permissions.")

    skipped = []
    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for link in (Path(parent, name) for name in folders if os.path.islink(Path(parent, name))):
            not_entered(link, found.notes, "is a link to a folder, and was not entered; give its path to read it.")
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            name = storable(path.relative_to(folder).as_posix())
            if os.path.islink(path) and not os.path.exists(path):
                why = "is a link that leads nowhere; mend or delete it."
                not_entered(path, found.errors if is_wanted(name) else found.notes, why)
            elif is_wanted(name) and (os.path.isfile(path) or not os.path.lexists(path)):  # It may be out of reach.
                found.arrivals.append(Arrival(name, path, _source(path)))
            else:
                skipped.append(name)
    if skipped:
        found.notes.append(f"Skipped {len(skipped):,} of another format in {folder}, such as {skipped[0]}.")
