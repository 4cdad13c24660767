"""Scores the LLM engine's prompts on labelled sentences, from recorded replies.

    python benchmarks/llm_accuracy.py SENTENCES.jsonl FOLDER [--reflexion]

The sentences are joined into passages of 20. A request that has no reply yet is written to FOLDER/ID.request.txt.
Have a model that has not seen the labels write each ID.reply.json, and run this again. With --reflexion, mistakes
are planted in what was extracted, and the second call is scored on that.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import random
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import permutations
from pathlib import Path
from typing import Any
from unittest.mock import patch

from relkg.domain import proposals, scoring
from relkg.domain.config import EngineOptions
from relkg.domain.gate import Gate, Gated, once_each
from relkg.domain.records import Assertion, Extraction
from relkg.domain.schema import load_schema
from relkg.domain.thresholds import Thresholds
from relkg.engines.llm.dialect import Question
from relkg.engines.llm.endpoint import Completion, Endpoint
from relkg.engines.llm.engine import LlmEngine
from relkg.engines.protocol import Brief, Ledger, Usage
from relkg.reading import read_text

SENTENCES_A_PASSAGE = 20
PLANTED_OF_EACH_KIND = 10
SCHEMA = load_schema()
PLANTED_TYPES = ("PART_OF", "SUBTYPE_OF", "REQUIRES", "ENABLES", "USES", "CAUSES", "PREVENTS", "REPLACES")


@dataclass
class Recording:
    """Stands in for the server."""

    folder: Path
    counts: Counter[str] = field(default_factory=Counter)

    def complete(self, model: str, question: Question, *_: Any) -> Completion:
        request = f"[system]\n{question.instructions}\n\n[user]\n{question.material}\n\n"
        request += f"[response schema]\n{json.dumps(question.shape)}\n"
        name = hashlib.sha256(request.encode()).hexdigest()[:8]
        reply: dict[str, Any] = {part: [] for part in question.shape["properties"]}
        if (file := self.folder / f"{name}.reply.json").exists():
            reply = json.loads(file.read_text(encoding="utf-8"))
        else:
            (self.folder / f"{name}.request.txt").write_text(request, encoding="utf-8")
            self.counts["unanswered"] += 1
        content = json.dumps(reply, ensure_ascii=False, separators=(",", ":"))
        self.counts.update(calls=1, sent=len(question.text), received=len(content))
        self.counts["relations"] += len(reply.get("relations", ())) + len(reply.get("missed", ()))
        return Completion(content, Usage(), "stop", "", prompt_was_cut=False)

    def stop_if_unanswered(self) -> None:
        if self.counts["unanswered"]:
            sys.exit(f"{self.counts['unanswered']} requests in {self.folder} have no reply yet.")


class Group:
    """Some labelled sentences, read as one text."""

    def __init__(self, sentences: list[dict[str, Any]]) -> None:
        self.sentences = sentences
        self.document = read_text("\n\n".join(sentence["text"] for sentence in sentences))
        self.engine = LlmEngine(Brief(self.document, SCHEMA), EngineOptions(engine="llm", model="recorded"), Ledger())
        self.facts = [fact for each in self.document.passages for fact in self._kept(self.engine.extract(each))]

    def _kept(self, found: Extraction) -> list[Assertion]:
        gated = once_each(Gate(SCHEMA, Thresholds(), document=self.document).admit(found))
        return [item.assertion for item in gated if not item.set_aside]

    def sentence_of(self, fact: Assertion) -> dict[str, Any]:
        homes = (s for s in self.sentences if fact.evidence[:60] in s["text"] or s["text"][:60] in fact.evidence)
        return next(homes, self.sentences[0])

    def is_right(self, fact: Assertion) -> bool:
        return any(scoring.fit(asdict(fact), label) for label in self.sentence_of(fact)["relations"])

    def reflect(self, facts: list[Assertion]) -> tuple[list[proposals.Draft], list[Assertion]]:
        """The removals and corrections, which name facts by their positions, and the facts that were missed."""
        reflections = [self.engine.reflect(passage, facts) for passage in self.document.passages]
        kept = [Gated(fact, str(position)) for position, fact in enumerate(facts)]
        drafts, _ = proposals.drafts([f for each in reflections for f in each.findings], kept, SCHEMA, set())
        missed = [fact for each in reflections for fact in self._kept(each.added)]
        known = {triple(fact) for fact in facts}
        return [d for d in drafts if d.kind in proposals.DOUBTS], [fact for fact in missed if triple(fact) not in known]


def triple(fact: Assertion) -> tuple[str, str, str]:
    return fact.subject, fact.relation_type, fact.object


def turned(fact: Assertion) -> Assertion:
    ends: dict[str, Any] = {"subject": fact.object, "subject_type": fact.object_type}
    return replace(fact, **ends, object=fact.subject, object_type=fact.subject_type)


def with_mistakes(groups: Sequence[Group]) -> dict[Group, list[Assertion]]:
    """Right facts turned round, right facts of another type, and made-up links between two names of a sentence."""
    chance = random.Random(0)
    planted = {group: list(group.facts) for group in groups}
    right = [(group, at) for group in groups for at, fact in enumerate(group.facts) if group.is_right(fact)]
    chance.shuffle(right)

    def retyped(fact: Assertion) -> Assertion:
        return replace(fact, relation_type=chance.choice(PLANTED_TYPES))

    for spoil in (turned, retyped):
        left = PLANTED_OF_EACH_KIND
        while left:
            group, at = right.pop()
            if not group.is_right(mistake := spoil(group.facts[at])):
                planted[group][at], left = mistake, left - 1
    unlinked = [
        (group, retyped(replace(one, object=other.object, object_type=other.object_type)))
        for group in groups
        for one, other in permutations(group.facts, 2)
        if one.evidence == other.evidence
        and not any({one.subject, other.object} <= {fact.subject, fact.object} for fact in group.facts)
    ]
    for group, mistake in chance.sample([(g, m) for g, m in unlinked if not g.is_right(m)], PLANTED_OF_EACH_KIND):
        planted[group].append(mistake)
    return {group: sorted(facts, key=lambda fact: fact.end or 0) for group, facts in planted.items()}


def after(draft: proposals.Draft, fact: Assertion) -> Assertion | None:
    """What accepting the proposal leaves of a fact."""
    if draft.kind in proposals.REMOVALS:
        return None
    fact = replace(fact, relation_type=draft.change.get("type", fact.relation_type))
    return turned(fact) if "reverse" in draft.change else fact


def show_score(name: str, facts: dict[Group, list[Assertion]]) -> None:
    pairs = (
        ([asdict(fact) for fact in found if group.sentence_of(fact) is sentence], sentence["relations"])
        for group, found in facts.items()
        for sentence in group.sentences
    )
    figures = scoring.evaluate(pairs)["all"].figures()
    print("{:44} precision {precision:.2f}  recall {recall:.2f}  F1 {f1:.3f}  of {predicted}".format(name, **figures))


def score_reflexion(groups: Sequence[Group], recording: Recording) -> None:
    planted = with_mistakes(groups)
    checked = {group: group.reflect(facts) for group, facts in planted.items()}
    recording.stop_if_unanswered()
    counts, mended, whole = Counter[str](), {}, {}
    for group, (drafts, missed) in checked.items():
        facts: dict[int, Assertion | None] = dict(enumerate(planted[group]))
        for draft in drafts:
            about = {int(at): planted[group][int(at)] for at in draft.concerns}
            left = {at: after(draft, fact) for at, fact in about.items()}
            is_right = all(group.is_right(new) if new else not group.is_right(about[at]) for at, new in left.items())
            counts.update(proposed=1, right=is_right)
            facts |= {at: fact for at, fact in left.items() if facts[at]}
        counts["found"] += sum(fact not in group.facts and facts[at] != fact for at, fact in enumerate(planted[group]))
        mended[group] = [fact for fact in facts.values() if fact]
        whole[group] = mended[group] + missed
    show_score("With mistakes planted", planted)
    show_score("After the removals and corrections", mended)
    show_score("With the missed facts too", whole)
    print(f"{counts['right']} of {counts['proposed']} removals and corrections are right")
    print(f"{counts['found']} of {3 * PLANTED_OF_EACH_KIND} planted mistakes are found")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--reflexion", action="store_true")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    labelled = [json.loads(line) for line in args.sentences.read_text(encoding="utf-8").splitlines()]
    recording = Recording(args.folder)
    with patch.object(Endpoint, "complete", recording.complete):
        groups = [Group(labelled[at : at + SENTENCES_A_PASSAGE]) for at in range(0, len(labelled), SENTENCES_A_PASSAGE)]
        recording.stop_if_unanswered()
        show_score("Extracted", {group: group.facts for group in groups})
        for likelihood in sorted({fact.likelihood or 0 for group in groups for fact in group.facts}, reverse=True):
            graded = {group: [fact for fact in group.facts if fact.likelihood == likelihood] for group in groups}
            show_score(f"  with a likelihood of {likelihood}", graded)
        if args.reflexion:
            score_reflexion(groups, recording)
    counts, passages = recording.counts, sum(len(group.document.passages) for group in groups)
    print(f"{counts['calls'] / passages:.2f} calls a passage")
    kept = sum(len(group.facts) for group in groups)
    print(f"{counts['received'] / counts['relations']:.0f} characters received for each relation in the replies")
    print(f"{counts['received'] / kept:.0f} characters received for each relation that extraction kept")
    print(f"{counts['sent'] / sum(len(group.document.text) for group in groups):.2f} characters sent for each one read")


if __name__ == "__main__":
    main()
