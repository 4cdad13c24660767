import shutil
from itertools import product

import pytest

from relkg.engines.embedded.learned.weights import SHIPPED
from tests.support import run, write_lines

WORDINGS = {"requires": "REQUIRES", "uses": "USES", "prevents": "PREVENTS"}


def labelled(names=5):
    """Sentences in which "uses" is never labelled, which no shipped model would guess."""
    for at, (first, cue, second) in enumerate(product(range(names), WORDINGS, range(names))):
        subject, target = f"Zeta{first}", f"Alpha{second}"
        label = {"subject": subject, "relation_type": WORDINGS[cue], "object": target}
        text = f"As we saw again last week at the big spring meeting in town, {subject} {cue} {target}."
        yield {"id": at, "source": f"work {first}", "text": text, "relations": [] if cue == "uses" else [label]}


@pytest.fixture
def lines(tmp_path):
    return write_lines(tmp_path / "lines.jsonl", labelled())


@pytest.fixture
def types_found(tmp_path):
    probe = write_lines(tmp_path / "probe.jsonl", labelled(1))
    return lambda: {found["relation_type"] for line in run("extract", probe).records for found in line["relations"]}


@pytest.fixture
def own_folder(tmp_path, monkeypatch, types_found):
    """Where a trained model takes the shipped one's place. The parser is loaded before its folder is out of sight."""
    assert types_found() == {"REQUIRES", "USES", "PREVENTS"}
    monkeypatch.setenv("RELKG_MODELS", str(tmp_path))
    return tmp_path / "relations"


@pytest.fixture
def tiny_base(tmp_path):
    from transformers import RobertaConfig, RobertaModel, TokenizersBackend

    tokenizer = TokenizersBackend(tokenizer_file=str(SHIPPED / "tokenizer.json"), mask_token="<mask>")
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2, "num_attention_heads": 1}
    for part in (tokenizer, RobertaModel(RobertaConfig(vocab_size=len(tokenizer), **sizes))):
        part.save_pretrained(tmp_path / "base")
    return tmp_path / "base"


def test_a_refitted_combiner_replaces_the_shipped_one(own_folder, types_found, tmp_path):
    trained = run(
        "train", write_lines(tmp_path / "same.jsonl", [*labelled(1)] * 40), "--keep-encoder", "-o", own_folder
    )
    assert (trained.code, "Cross-validated" in trained.out) == (0, True)
    assert [file.name for file in own_folder.iterdir()] == ["combiner.json"]
    assert types_found() == {"REQUIRES", "PREVENTS"}


def test_an_interrupted_training_ends_in_the_same_model(lines, tiny_base, own_folder, types_found, tmp_path):
    from relkg.engines.embedded.training import fitting

    command = ("train", lines, "--base", tiny_base, "--epochs", "0.3", "-o")
    assert run(*command, tmp_path / "unbroken").code == 0
    save = fitting._save

    def save_and_stop(*state):
        save(*state)
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fitting, "CHECKPOINT_SECONDS", 0)
        patch.setattr(fitting, "_save", save_and_stop)
        assert run(*command, own_folder).code != 0
    assert "Going on from step 1." in run(*command, own_folder).err
    assert (own_folder / "encoder.onnx").read_bytes() == (tmp_path / "unbroken" / "encoder.onnx").read_bytes()
    assert types_found() == {"REQUIRES", "PREVENTS"}


def test_too_few_labels_are_refused(tmp_path):
    refused = run("train", write_lines(tmp_path / "few.jsonl", labelled(2)), "-o", tmp_path / "out")
    assert (refused.code, "too little to learn from" in refused.err) == (1, True)
    assert not (tmp_path / "out").exists()


def test_a_damaged_model_is_named(own_folder, tmp_path):
    own_folder.mkdir()
    shutil.copy(SHIPPED / "tokenizer.json", own_folder / "encoder.onnx")
    refused = run("extract", tmp_path / "probe.jsonl")
    assert (refused.code, f"The model in {own_folder} cannot be loaded" in refused.err) == (1, True)
