"""A month in the life of a folder, with a program downstream that is only ever told the changes."""

import shutil
from importlib.resources import files

from relkg import Workspace
from relkg.workspace.documents import library
from tests.llm.scripted import faithful
from tests.llm.steps import chapters
from tests.support import Follower, decide, derived_rows, graph, rebuilt_rows, run
from tests.updating.steps import failing_on, write

TLS, OAUTH = "Card Gateway REQUIRES TLS 1.3", "Partner API USES OAuth 2.0"
KERBEROS, VALKEY = "Token Vault USES Kerberos", "Checkout Service USES Valkey"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_a_month_in_a_copy_of_the_sample(store, location, server, tmp_path):
    folder, follower = shutil.copytree(files("relkg") / "sample", tmp_path / "docs"), Follower(store)

    def sync(engine="embedded"):
        """Gives the report, having checked it against what a full export gained and lost."""
        follower.catch_up()
        before = set(follower.edges)
        with Workspace(location, engine=engine) as workspace:
            report = workspace.sync(folder)
        follower.catch_up()
        assert {edge.id for edge in report.edges.gained} == follower.edges.keys() - before
        assert {edge.id for edge in report.edges.lost} == before - follower.edges.keys()
        assert derived_rows(store) == rebuilt_rows(store)
        return report

    def standing(*names):
        return [(graph(store)[name].maturity == "VALIDATED", graph(store)[name].queue) for name in names]

    assert len(sync().added) == len(list(folder.iterdir()))
    for name in (TLS, OAUTH, KERBEROS, VALKEY):
        decide(store, name, "accept")

    # Week 1: edits.
    edit(folder / "partner-briefing.txt", "uses OAuth 2.0.", "uses OAuth 2.0 on legacy nodes only.")
    edit(folder / "security-policy.md", "Vault uses Kerberos", "Vault does not use Kerberos")
    report = sync()
    assert report.changed == ["partner-briefing.txt", "security-policy.md"]
    assert [str(edge) for edge in report.edges.accepted_lost] == [KERBEROS]
    assert [edge.object for edge in report.edges.to_review] == ["OAuth 2.0"]
    assert standing(TLS, OAUTH, KERBEROS) == [(True, None), (True, "changed"), (False, "changed")]
    decide(store, OAUTH, "accept", scope="on legacy nodes only")
    assert follower.catch_up() == {OAUTH: "changed"}

    # Week 2: renames, one of them with an edit.
    (folder / "partners").mkdir()
    (folder / "partner-briefing.txt").rename(folder / "partners/briefing.txt")
    (folder / "operations-handbook-2026.md").rename(folder / "runbook.md")
    edit(folder / "runbook.md", "## Watching the platform", "## Monitoring\n\nLook at the dashboards daily.")
    report = sync()
    assert (len(report.renamed), report.changed, report.added, report.deleted) == (2, ["runbook.md"], [], [])
    assert (report.edges.lost, standing(TLS, OAUTH, VALKEY)) == ([], [(True, None)] * 3)

    # Week 3: a deletion, and an addition.
    (folder / "partners/briefing.txt").unlink()
    write(folder, {"plans.md": "# Plans\n\nThe Refund Service uses Kafka."})
    report = sync()
    assert (report.added, report.deleted) == (["plans.md"], ["partners/briefing.txt"])
    assert ([edge.object for edge in report.edges.accepted_lost], standing(TLS)) == (["OAuth 2.0"], [(True, None)])

    # Week 4: another engine fails halfway through a new version, and the next sync finishes it.
    write(folder, {"runbook.md": f"{(folder / 'runbook.md').read_text()}\n\n{chapters(2)}"})
    before, server.script = derived_rows(store), failing_on("Alpha1")
    assert "earlier version stays" in sync("llm").errors[0]
    assert derived_rows(store) == before
    server.script = faithful
    edit(folder / "security-policy.md", "Vault does not use Kerberos", "Vault uses Kerberos")
    assert sync("llm").errors == []
    assert standing(VALKEY, KERBEROS) == [(True, None)] * 2 and "Zeta1 REQUIRES Alpha1" in graph(store)

    assert (sync().unchanged, follower.catch_up()) == (len(library.listed(store)), {})
    actions = {line["action"] for line in run("history", "--json").records}
    assert actions == {"accept", "replace document", "rename document", "remove document"}
