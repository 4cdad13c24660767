import asyncio
import json

from mcp import Client, StdioServerParameters

from relkg.mcp_server import MOST_FACTS, make_server
from tests.support import RELKG, decide, derived_rows, graph, ingest, load, record, run

POLICY = """# Breach Policy

## 1. Reporting

1.1 The controller shall notify the authority within 72 hours, unless the data were encrypted.

1.2 The controller shall keep a log.

1.3 The controller shall not sell the data.

1.4 The processor shall encrypt the backups.
"""


def call(server, *calls):
    async def session():
        async with Client(server) as client:
            return (await client.list_tools()).tools, [await client.call_tool(*each) for each in calls]

    return asyncio.run(session())


def test_the_command_serves_read_only_tools_on_standard_input_and_output(store, location):
    load(store, *(record(source, *triple) for source in "ab" for triple in ((), ("Alpha", "USES", "Beta"))))
    before = derived_rows(store)
    tools, results = call(
        StdioServerParameters(command=RELKG[0], args=[*RELKG[1:], "mcp", "--db", location]),
        ("check_claim", {"subject": "zeta", "relation_type": "requires", "object": "Alpha"}),
        ("ask", {"question": "Is Zeta independent of Alpha?"}),
        ("path", {"start": "Zeta", "goal": "Beta"}),
        ("neighbours", {"concept": "Alpha"}),
        ("neighbours", {"concept": "Alpah"}),
    )
    assert [each.name for each in tools] == ["check_claim", "ask", "neighbours", "path", "duties", "search"]
    assert all(each.annotations.read_only_hint for each in tools)
    claim, asked, path, around, _ = (each.structured_content for each in results)
    assert (claim["answer"], asked["answer"], len(path["paths"][0])) == ("CONFIRMED", "REFUTED", 2)
    assert [quote["document"] for quote in claim["relations"][0]["quotes"]] == ["a", "b"]
    assert {each["fact"] for each in around["relations"]} == {"Zeta requires Alpha", "Alpha uses Beta"}
    assert results[-1].is_error and "did you mean Alpha" in results[-1].content[0].text
    assert derived_rows(store) == before


def test_results_are_bounded_and_keep_both_sides(store):
    load(store, *(record(source, object=f"Unit {n}", context_hint="x " * 2000) for source in "abcd" for n in range(30)))
    load(store, *(record(source, object="Unit 0", is_negated=True) for source in "yz"))
    _, (listed, contested) = call(
        make_server(store), ("check_claim", {"subject": "Zeta"}), ("ask", {"question": "Does Zeta need Unit 0?"})
    )
    assert (len(listed.structured_content["relations"]), listed.structured_content["more"]) == (MOST_FACTS, 10)
    assert len(json.dumps(listed.structured_content)) < 70_000
    assert {each["stance"] for each in contested.structured_content["relations"][0]["quotes"]} == {"supports", "denies"}


def test_duties_come_with_their_exceptions_and_citations(store):
    ingest(store, "policy.md", POLICY)
    decide(store, next(name for name in graph(store) if "MUST notify" in name), "accept")
    _, (duties, found) = call(make_server(store), ("duties", {"party": "controller"}), ("search", {"text": "backup"}))
    first, *others = duties.structured_content["items"]
    assert (first["verdict"], first["citation"], len(others)) == ("accepted", "Breach Policy, 1.1", 2)
    assert found.structured_content["items"][0]["locator"] == "1.4"
    (asked,) = run("ask", "What must a controller do under the Breach Policy?", "--json").records
    assert [each["answer"] for each in asked["relations"]] == ["CONFIRMED", "UNCERTAIN"]
    for words in ("unless the data were encrypted", "within 72 hours", "policy.md, 1.1"):
        assert words in asked["headline"]
    assert not run("ask", "What must a controller do under DORA?", "--json").records[0]["understood"]
