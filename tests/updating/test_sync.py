"""Telling which document a file is, and making the documents match a folder."""

import io
import os

import pytest

from relkg import RelkgError, Workspace
from relkg.workspace.documents import arrivals, library, planning
from relkg.workspace.querying import searching
from relkg.workspace.review import corrections, history
from tests.support import ANA, decide, derived_rows, graph, run
from tests.updating.steps import write

on_sqlite = pytest.mark.databases("sqlite")
HARBOUR = "Zeta requires Alpha. The harbour lay still under a pale sky. Orion uses Vega when the tide is out."
KITCHEN = "Lyra uses Draco. Knead the dough for ten minutes, and let it rest somewhere warm."
FILLERS = {f"notes/{n}.txt": f"Star{n} uses Moon{n}." for n in range(5)}


@pytest.fixture
def workspace(location):
    with Workspace(location, reviewer="Ana") as opened:
        yield opened


@pytest.fixture
def folder(tmp_path, store, workspace, server):
    """It has been synced, and has one accepted edge."""
    workspace.sync(write(tmp_path / "docs", {"README.md": HARBOUR, **FILLERS}))
    decide(store, "Zeta REQUIRES Alpha", "accept")
    server.take()
    return tmp_path / "docs"


def names(store):
    return {each.name for each in library.listed(store)}


def accepted(store):
    return [f"{row['subject']} {row['object']}" for row in derived_rows(store)["edges"].values()]


def test_a_file_that_shares_only_its_name_is_kept_beside(store, workspace, folder, tmp_path):
    other = write(tmp_path / "other", {"README.md": KITCHEN}) / "README.md"
    assert "kept beside it as README (2).md" in workspace.ingest(other).notes[0]
    other.write_text("Rigel uses Deneb.")
    workspace.ingest(other)
    assert names(store) == {"README.md", "README (2).md", *FILLERS}
    assert (accepted(store), "Lyra USES Draco" in graph(store)) == (["Zeta Alpha"], False)


@on_sqlite
@pytest.mark.parametrize(
    ("text", "flags"), [(HARBOUR.replace("requires", "uses"), []), (KITCHEN, ["--replace"])], ids=["alike", "told"]
)
def test_a_file_from_elsewhere_replaces_and_says_what_went(store, folder, tmp_path, text, flags):
    done = run("ingest", write(tmp_path / "other", {"README.md": text}) / "README.md", *flags)
    assert done.err.index("1 accepted edge may go: Zeta REQUIRES Alpha") < done.err.index("1 accepted edge went")
    assert (names(store), accepted(store)) == ({"README.md", *FILLERS}, [])
    assert "replace document: README.md: Edges: 0 gained, 1 lost" in run("history").out


@on_sqlite
def test_an_unreadable_file_from_elsewhere_touches_nothing(store, workspace, folder, tmp_path):
    before = library.listed(store)
    assert "stays as it is" in workspace.ingest(write(tmp_path / "other", {"README.md": " "})).errors[0]
    assert library.listed(store) == before


@on_sqlite
def test_uploads_with_a_known_name(store, folder):
    def steps(*texts, **more):
        found = arrivals.uploaded_files(("README.md", text.encode()) for text in texts)
        return [(step.action, step.name) for step in planning.plan(store, found, **more).steps]

    assert steps(HARBOUR) == [("unchanged", "README.md")]
    assert steps(KITCHEN, f"{HARBOUR} So it was.") == [("changed", "README.md"), ("added", "README (2).md")]
    assert steps(f"{HARBOUR} So it was.", replace=False) == [("added", "README (2).md")]


@on_sqlite
def test_an_unchanged_folder_is_not_read_again_by_any_path(store, workspace, folder, server, tmp_path):
    (tmp_path / "link").symlink_to(folder)
    write(folder, {"copy.md": HARBOUR})
    before = library.listed(store)
    for path in (folder, tmp_path / "link", folder / "notes" / ".."):
        report = workspace.sync(path)
        assert (report.unchanged, report.added, report.deleted) == (6, [], [])
    assert (workspace.sync(folder / "notes").unchanged, library.listed(store), server.take()) == (5, before, [])


def test_a_renamed_file_keeps_its_decisions(store, workspace, folder, server):
    corrections.strike(store, graph(store)["Orion USES Vega"].evidence[0].id, ANA)
    (folder / "README.md").rename(folder / "pier.md")
    assert (workspace.sync(folder).renamed, server.take()) == ({"README.md": "pier.md"}, [])
    assert searching.search(store, "pier harbour")[0].document == "pier.md"

    (folder / "pier.md").unlink()
    write(folder, {"notes/quay.md": HARBOUR.replace("tide", "low tide")})
    report = workspace.sync(folder)
    assert (report.renamed, report.changed) == ({"pier.md": "notes/quay.md"}, ["notes/quay.md"])
    workspace.sync(write(folder, {"README.md": KITCHEN}))
    zeta = graph(store)["Zeta REQUIRES Alpha"]
    assert (zeta.maturity, zeta.queue, zeta.evidence[0].document) == ("VALIDATED", None, "notes/quay.md")
    assert "Orion USES Vega" not in graph(store)
    assert workspace.export(folder.parent / "edges.csv", documents=["notes/quay.md"]) == 1
    assert workspace.export(folder.parent / "edges.csv", documents=["README.md"]) == 0

    library.remove(store, "notes/quay.md")
    assert not any("pier" in line.what or "quay" in line.what for line in history.lines(store))


@on_sqlite
def test_a_fix_holds_when_a_renamed_file_is_deleted_and_comes_back(store, workspace, folder):
    corrections.strike(store, graph(store)["Orion USES Vega"].evidence[0].id, ANA)
    for old, new in [("README.md", "pier.md"), ("pier.md", ".pier.md"), (".pier.md", "pier.md")]:
        (folder / old).rename(folder / new)
        workspace.sync(folder)
    assert (accepted(store), "Orion USES Vega" in graph(store)) == (["Zeta Alpha"], False)


@on_sqlite
def test_only_the_folders_own_documents_are_touched(store, workspace, folder, tmp_path):
    workspace.ingest(write(folder, {".hidden.txt": "Rigel uses Deneb."}) / ".hidden.txt")
    workspace.sync(write(tmp_path / "docs2", {"README.md": HARBOUR.replace("Zeta", "Eta"), "more.txt": KITCHEN}))
    (folder / "notes/0.txt").unlink()
    assert workspace.sync(folder).deleted == ["notes/0.txt"]
    assert {"README.md", "README (2).md", "more.txt", ".hidden.txt"} < names(store)
    assert accepted(store) == ["Zeta Alpha"]


@on_sqlite
def test_a_folder_that_has_moved_is_followed(store, workspace, folder, tmp_path):
    moved = folder.rename(tmp_path / "moved")
    assert workspace.sync(moved).unchanged == 6
    (moved / "notes/0.txt").unlink()
    assert workspace.sync(moved).deleted == ["notes/0.txt"]


@on_sqlite
def test_a_dry_run_says_what_may_go_and_changes_nothing(store, folder, tmp_path):
    write(folder, {"README.md": f"{HARBOUR} So it was.", "new.txt": KITCHEN})
    assert run("sync", folder, "--dry-run", "--json").records[0]["at_risk"] == []
    (folder / "README.md").unlink()
    before, (told,) = library.listed(store), run("sync", folder, "--dry-run", "--json").records
    assert (told["added"], told["deleted"], told["at_risk"][0]["subject"]) == (["new.txt"], ["README.md"], "Zeta")
    assert library.listed(store) == before
    assert run("sync", folder, "--dry-run", "--db", tmp_path / "none.db").code == 0
    assert not (tmp_path / "none.db").exists()


@on_sqlite
def test_an_empty_or_missing_folder_is_refused_and_much_deleting_needs_a_yes(store, workspace, folder, monkeypatch):
    for name in ("README.md", "notes/0.txt"):
        (folder / name).unlink()
    with pytest.raises(RelkgError, match="2 of the 6"):
        workspace.sync(folder)
    monkeypatch.setattr("sys.stdin", io.StringIO("n\ny\n"))
    assert (run("sync", folder).code, len(names(store))) == (1, 6)
    assert "edge lost     Zeta REQUIRES Alpha" in run("sync", folder).out
    for path in folder.rglob("*.txt"):
        path.unlink()
    for path, cause in ((folder, "holds no document"), (folder / "absent", "does not exist")):
        refused = run("sync", path, "--yes")
        assert (refused.code, cause in refused.err, len(names(store))) == (1, True, 4)


@on_sqlite
def test_what_cannot_be_entered_is_named_and_not_deleted(store, workspace, folder, tmp_path, monkeypatch):
    def scandir(path, real=os.scandir):  # Permissions do not bind root, as whom tests may run.
        if str(path).endswith("notes"):
            raise PermissionError(13, "Permission denied", str(path))
        return real(path)

    write(folder, {"new.txt": KITCHEN})
    (folder / "README.md").unlink()
    (folder / "README.md").symlink_to(tmp_path / "absent.md")
    (folder / "elsewhere").symlink_to(write(tmp_path / "other", {"more.txt": "Rigel uses Deneb."}))
    monkeypatch.setattr(os, "scandir", scandir)
    for command in ("sync", "ingest"):
        done = run(command, folder)
        causes = ("notes cannot be entered", "README.md is a link that leads nowhere", "elsewhere is a link to a")
        assert done.code == 1 and all(cause in done.err for cause in causes)
    assert names(store) == {"README.md", "new.txt", *FILLERS}


@on_sqlite
def test_a_document_outlasts_a_broken_conversion_of_its_file(store, workspace, folder):
    (folder / "README.md").unlink()
    report = workspace.sync(write(folder, {"README.pdf": "%PDF-1.4"}))
    assert (report.deleted, accepted(store)) == ([], ["Zeta Alpha"])
    assert "earlier version stays" in report.errors[0]
