"""Finer name keys: SARS is not SAR, securities are not security, and Java™ is Java. Decisions follow their names."""

from __future__ import annotations

import json
from collections import defaultdict
from itertools import product
from typing import Any

import sqlalchemy as sa
from alembic import op

from relkg.domain.names import name_key

revision = "0004"
down_revision = "0003"

Json = dict[str, Any]


def upgrade() -> None:
    db = op.get_bind()
    log = [(id, json.loads(act)) for id, act in db.execute(sa.text("SELECT id, act FROM decisions"))]
    keys = _Keys(db)
    for id, act in log:
        if (followed := keys.follow(act)) != act:
            statement = sa.text("UPDATE decisions SET act = :act WHERE id = :id")
            db.execute(statement, {"id": id, "act": json.dumps(followed, ensure_ascii=False)})
    proposals = sa.table("proposals", sa.column("id"), sa.column("assertion_id"), sa.column("change", sa.JSON))
    for id, assertion, change in db.execute(sa.select(proposals)).all():
        if new := keys.of_assertion.get(assertion, {}).get(change.get("concept")):
            same = (proposals.c.id == id) & (proposals.c.assertion_id == assertion)
            db.execute(sa.update(proposals).where(same).values(change=change | {"concept": new}))
    # Opening the workspace then finds the acronyms and titles in the stored text, and derives the graph again.
    db.execute(sa.text("UPDATE relkg_state SET unweighed = EXISTS (SELECT 1 FROM relations)"))


class _Keys:
    """Gives the assertions their new keys, and remembers what became of each old one."""

    def __init__(self, db: sa.Connection) -> None:
        self.now: dict[str, set[str]] = defaultdict(set)
        for end in ("subject", "object"):
            for key, name in db.execute(sa.text(f"SELECT DISTINCT {end}_key, {end} FROM assertions")):
                self.now[key].add(name_key(name))
        self.of_assertion: dict[str, dict[str, str]] = {}
        self.pairs: set[frozenset[str]] = set()
        naming = sa.text(
            "SELECT id, subject_key, object_key, subject, object FROM assertions"
            " WHERE subject_key = :key OR object_key = :key"
        )
        changed = [key for key, new in self.now.items() if new != {key}]
        rows = {row for key in changed for row in db.execute(naming, {"key": key})}
        update = sa.text("UPDATE assertions SET subject_key = :s, object_key = :o, pair = :pair WHERE id = :id")
        for id, old_subject, old_object, subject, target in rows:
            new = name_key(subject), name_key(target)
            self.of_assertion[id] = {old_subject: new[0], old_object: new[1]}
            self.pairs.add(frozenset(new))
            db.execute(update, {"id": id, "s": new[0], "o": new[1], "pair": "\n".join(sorted(new))})

    def follow(self, act: Json) -> Json:
        typed = [each["name"] for each in act.get("concepts", ())] + [act.get("name") or ""]
        own = {name_key(name, finely=False): name_key(name) for name in typed if name}
        if "triples" in act:
            return act | self._verdict(act, own)
        if "assertion" in act:
            known = own | self.of_assertion.get(act["assertion"], {})
            moved = (name for name in ("was", "triple") if act[name])
            return act | {
                name: _read(act[name], {key: self._all(key, known)[0] for key in act[name][::2]}) for name in moved
            }
        if act["action"] == "dismiss":
            return act | {"keys": [self._all(key, {})[0] for key in act["keys"]]}
        if "keys" in act:
            into = self._all(act["into"], own)[0] if act["into"] else ""
            return act | {"keys": [new for key in act["keys"] for new in self._all(key, {})], "into": into}
        return act

    def _all(self, key: str, known: dict[str, str]) -> list[str]:
        return [known[key]] if key in known else sorted(self.now.get(key) or [key])

    def _verdict(self, act: Json, own: dict[str, str]) -> Json:
        """It stands on each of the parted relations that has an assertion."""
        moves = list(zip(act["sources"] or act["triples"], act["triples"], strict=True))
        followed = []
        for source, target in moves:
            named = sorted({*source[::2], *target[::2]})
            options = product(*(self._all(key, own) for key in named))
            readings = [dict(zip(named, keys, strict=True)) for keys in options]
            quoted = [now for now in readings if frozenset(_read(source, now)[::2]) in self.pairs]
            followed += [(_read(source, now), _read(target, now)) for now in quoted or readings[:1]]
        sources = [source for source, _ in followed] if act["sources"] else []
        return {"sources": sources, "triples": [target for _, target in followed]}


def _read(triple: list[str], now: dict[str, str]) -> list[str]:
    return [now[triple[0]], triple[1], now[triple[2]]]
