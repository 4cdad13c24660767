import re

import jsonschema
import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from relkg import api
from relkg.settings import BUNDLE
from tests.support import decide, ingest, load, record

DESCRIPTION = api.description()


@pytest.fixture
def get(store):
    load(store, *(record(source, object=f"Unit {n}") for source in "ab" for n in range(5)), record("a", "CI/CD"))
    client = TestClient(Starlette(routes=api.routes(store)))

    def checked(route, status=200, path=None, **query):
        """Every reply must be what the description promises."""
        reply = client.get(api.PREFIX + route.format(**path or {}), params=query)
        assert reply.status_code == status, reply.text
        promised = DESCRIPTION["paths"][route]["get"]["responses"]["200" if status == 200 else "default"]
        jsonschema.validate(
            reply.json(), promised["content"]["application/json"]["schema"] | {"components": DESCRIPTION["components"]}
        )
        return reply.json()

    checked.client = client
    return checked


def test_the_description_has_every_field(get):
    described = get.client.get(f"{api.PREFIX}/openapi.json").json()["components"]["schemas"]
    relation = get("/answer", subject="Zeta", detail="expert")["relations"][0]
    assert described["Relation"]["properties"].keys() == relation.keys()
    assert described["Quote"]["properties"].keys() == relation["evidence"][0].keys()


def test_the_answer_contract(store, get):
    simple = get("/answer", subject="zeta", type="requires", object="Unit 1")
    assert simple["answer"] == "CONFIRMED" and "evidence" not in simple["relations"][0]
    assert get("/answer", question="Does CI/CD need Alpha?")["answer"] == "UNCERTAIN"
    assert get("/answer", subject="Nobody")["answer"] == "NO_EVIDENCE"
    decide(store, "CI/CD REQUIRES Alpha", "deny")
    expert = get("/answer", subject="CI/CD", detail="expert")
    (relation,) = expert["relations"]
    assert (expert["answer"], len(relation["evidence"]), relation["decisions"][0]["action"]) == ("REFUTED", 1, "deny")
    assert get("/relations/{id}", path={"id": relation["id"]}) == relation


def test_search_gives_passages(store, get):
    ingest(store, "note.md", "The pump is red.")
    assert [each["sentence"] for each in get("/search", text="Which pumps?")["items"]] == ["The pump is red."]
    assert "'text'" in get("/search", 400)["error"]


def test_a_path_and_the_duties(store, get):
    found = get("/path", start="Unit 1", goal="Unit 2")
    assert [each["fact"] for each in found["relations"]] == ["Zeta requires Unit 1", "Zeta requires Unit 2"]
    load(store, *(record("law", "controller", "MUST", action) for action in ("keep a log", "name an officer")))
    assert get("/duties") == {"items": [], "next": None, "unreviewed": 2}
    first = get("/duties", party="controllers", unreviewed=True, limit=1)
    second = get("/duties", party="controllers", unreviewed=True, after=first["next"])
    assert {each["action"] for each in first["items"] + second["items"]} == {"keep a log", "name an officer"}


def test_pages_follow_each_other(get):
    first = get("/edges", limit=3)
    second = get("/edges", limit=3, after=first["next"], detail="expert")
    assert second["next"] is None and second["items"][0]["evidence"]
    assert sorted(item["object"] for item in first["items"] + second["items"]) == [f"Unit {n}" for n in range(5)]
    assert [item["subject"] for item in get("/relations", maturity="candidate")["items"]] == ["CI/CD"]


def test_neighbours_are_validated_unless_asked(get):
    route = "/concepts/{name}/neighbours"
    assert get(route, path={"name": "CI/CD"})["neighbours"] == []
    assert [each["name"] for each in get(route, path={"name": "ci/cd"}, maturity="any")["neighbours"]] == ["Alpha"]
    assert "did you mean Zeta" in get(route, 404, path={"name": "Zetta"})["error"]


@pytest.mark.parametrize(
    ("route", "query"),
    [("/edges", {"limit": "0"}), ("/edges", {"type": "LOVES"}), ("/edges", {"typ": "USES"}), ("/answer", {})],
)
def test_a_wrong_call_is_explained(get, route, query):
    assert get(route, 400, **query)["error"].endswith(".")


def test_the_routes_only_read(get):
    assert get("/health") == {"status": "ok"}
    assert get.client.post(f"{api.PREFIX}/edges").status_code == 405


def test_the_documented_example_runs(tmp_path, monkeypatch, capsys):
    example = re.search(r"```python\n(.*?)```", (BUNDLE / "docs" / "api.md").read_text(), re.DOTALL)[1]
    (tmp_path / "documents").mkdir()
    (tmp_path / "documents" / "note.md").write_text("Zeta requires Alpha.")
    monkeypatch.chdir(tmp_path)
    exec(example)
    printed = capsys.readouterr().out
    assert printed.startswith("CONFIRMED") and re.search(r"Zeta +REQUIRES +Alpha", printed)
    assert "Kafka" in (tmp_path / "edges.csv").read_text()
