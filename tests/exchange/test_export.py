import csv

import pytest

from tests.support import load, only, record, run

HOSTILE = ["<img src=x>", "$x$", "**b**", 'say "no", twice', "form\ffeed", "two\nlines", "wide\u2028gap", "数据保护"]
FORMULAS = ["=1+1", "+cmd", "-cmd", "@SUM(A1)"]


@pytest.fixture
def hostile(store):
    load(store, record("a", "Unconfirmed"), *(record(source, name) for source in "ab" for name in HOSTILE + FORMULAS))


def test_json_lines_keep_every_name(hostile):
    subjects = [each["subject"] for each in run("export", "--format", "jsonl").records]
    assert sorted(subjects) == sorted(HOSTILE + FORMULAS)


def test_csv_keeps_every_name_and_disarms_formulas(hostile, tmp_path):
    assert run("export", "-o", tmp_path / "edges.csv").code == 0
    with (tmp_path / "edges.csv").open(newline="", encoding="utf-8-sig") as file:
        subjects = [row["subject"] for row in csv.DictReader(file)]
    assert sorted(subjects) == sorted(HOSTILE + [f"'{name}" for name in FORMULAS])


def test_an_export_does_not_overwrite_the_database(store, location):
    result = run("export", "-o", location)
    assert (result.code, "own database" in result.err, run("stats").code) == (1, True, 0)


def test_an_empty_workspace_replaces_no_export(store, tmp_path):
    (tmp_path / "edges.csv").write_text("Last week's.")
    assert "is empty" in run("export", "-o", tmp_path / "edges.csv").err
    assert (tmp_path / "edges.csv").read_text() == "Last week's."


def test_a_listing_has_one_line_for_each_relation(hostile):
    assert len(run("relations", "--maturity", "VALIDATED").out.splitlines()) == len(HOSTILE + FORMULAS)


def test_control_characters_do_not_reach_the_terminal(store):
    load(store, record("a", "Red\x1b[31m"))
    assert "\x1b" in only(store).subject
    assert "Red [31m" in run("relations").out
