from itertools import product

from tests.support import run, write_lines

WORDINGS = {"requires": "REQUIRES", "uses": "USES", "prevents": "PREVENTS"}


def labelled():
    """Sentences in which "uses" is never labelled, which no shipped scorer would guess."""
    for at, (first, cue, second) in enumerate(product(range(8), WORDINGS, range(8))):
        subject, target = f"Zeta{first}", f"Alpha{second}"
        label = {"subject": subject, "relation_type": WORDINGS[cue], "object": target}
        text = f"As we saw again last week at the big spring meeting in town, {subject} {cue} {target}."
        yield {"id": at, "source": f"work {first}", "text": text, "relations": [] if cue == "uses" else [label]}


def types_found(file):
    return {found["relation_type"] for line in run("extract", file).records for found in line["relations"]}


def test_a_trained_scorer_replaces_the_shipped_one(tmp_path, monkeypatch):
    lines = list(labelled())
    probe = write_lines(tmp_path / "probe.jsonl", lines[:24:8])
    assert types_found(probe) == {"REQUIRES", "USES", "PREVENTS"}
    trained = run("train", write_lines(tmp_path / "all.jsonl", lines), "-o", str(tmp_path / "scorer.npz"))
    assert (trained.code, "Cross-validated by work" in trained.out) == (0, True)
    monkeypatch.setenv("RELKG_MODELS", str(tmp_path))
    assert types_found(probe) == {"REQUIRES", "PREVENTS"}


def test_too_few_labels_are_refused(tmp_path):
    refused = run("train", write_lines(tmp_path / "few.jsonl", list(labelled())[:5]), "-o", str(tmp_path / "out.npz"))
    assert refused.code == 1
    assert "too little to learn from" in refused.err
    assert not (tmp_path / "out.npz").exists()
