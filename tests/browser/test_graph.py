from itertools import pairwise

from playwright.sync_api import expect

from tests.browser.steps import canvas, claim, drawn_edges, press
from tests.support import graph, load, maturities, record, run

MARKUP = "</script><img src=x onerror=alert(1)>"
_ON_SCREEN = """([kind, id]) => {
  const edge = network.body.edges[id];
  return network.canvasToDOM(kind === "node" ? network.getPosition(id) : edge.edgeType.getPoint(0.5));
}"""


def click(frame, kind, id, times=1):
    frame.locator("canvas").click(position=frame.evaluate(_ON_SCREEN, [kind, id]), click_count=times)


def layout(frame):
    return frame.evaluate("[network.getPositions(), network.getViewPosition(), network.getScale()]")


def shows(frame, *names):
    labels = "network.body.data.nodes.map(node => node.label).sort().join('|')"
    frame.wait_for_function(f"wanted => {labels} === wanted", arg="|".join(sorted(names)))


def choose(page, label, value):
    box = page.get_by_role("combobox", name=label)
    box.click()
    box.fill(value)
    page.get_by_role("option", name=value, exact=True).click()


def test_deciding_on_an_edge_moves_nothing(store, page):
    load(store, record("a"), record("a", relation_type="USES"), *(record(source, MARKUP) for source in "abc"))
    found = graph(store)
    waiting, parallel, settled = (
        found[f"{name} Alpha"] for name in ("Zeta REQUIRES", "Zeta USES", f"{MARKUP} REQUIRES")
    )

    page.goto("/graph")
    frame, edges = canvas(page), drawn_edges(page)
    assert edges[waiting.id]["dashes"] and not edges[settled.id]["dashes"]
    assert edges[settled.id]["width"] > edges[waiting.id]["width"]
    assert edges[waiting.id]["smooth"] != edges[parallel.id]["smooth"]
    expect(frame.locator("#legend")).to_contain_text("Validated")
    before = layout(frame)

    click(frame, "node", settled.subject_id)
    expect(page.get_by_role("heading", name=MARKUP)).to_be_visible()
    click(frame, "edge", waiting.id)
    expect(claim(page)).to_have_text("Zeta requires Alpha")
    expect(page.locator("#triage")).to_contain_text(waiting.evidence[0].evidence)
    press(page, "a")

    frame.wait_for_function("id => !network.body.data.edges.get(id).dashes", arg=waiting.id)
    assert maturities(store)["Zeta REQUIRES Alpha"] == "VALIDATED"
    assert layout(frame) == before


def test_neighbourhood_expansion_path_and_filter(store, page):
    chain = ["Orion", "Lyra", "Hydra", "Vega"]
    load(store, *(record("a", one, "USES", other) for one, other in pairwise(chain)))
    load(store, record("b", "Orion", "PREVENTS", "Rust"))

    page.goto("/graph?concept=orion")
    frame = canvas(page)
    shows(frame, "Orion", "Lyra", "Rust")
    expect(page.get_by_text("Hidden: 2 of the 4")).to_be_visible()

    click(frame, "node", graph(store)["Orion USES Lyra"].object_id, times=2)
    shows(frame, "Orion", "Lyra", "Rust", "Hydra")

    page.get_by_role("button", name="Filters").click()
    choose(page, "Relation type", "PREVENTS")
    shows(frame, "Orion", "Rust")

    page.goto("/graph?concept=Rust&to=Hydra")
    expect(page.get_by_text("A shortest path has 3 steps")).to_be_visible()
    shows(canvas(page), "Rust", "Orion", "Lyra", "Hydra")


def test_the_exported_page_stands_alone(store, visit, tmp_path):
    schema = tmp_path / "schema.toml"
    schema.write_text('[relations.TWINNED_WITH]\nreading = "is a twin of"\nmeaning = "alike"\nsymmetric = true\n')
    assert run("settings", "--types", schema).code == 0
    load(store, *(record(source, MARKUP, "TWINNED_WITH") for source in "ab"))
    (relation,) = graph(store).values()
    assert run("export", "-o", tmp_path / "graph.html").code == 0

    page = visit(tmp_path.as_uri(), reviewer=None)
    page.goto((tmp_path / "graph.html").as_uri())
    page.wait_for_function("document.body.dataset.drawn > 0")
    click(page, "edge", relation.id)
    expect(page.get_by_role("heading", level=2)).to_have_text(f"{MARKUP} is a twin of Alpha")
    expect(page.locator("blockquote")).to_have_count(2)
    assert not page.evaluate("network.body.data.edges.get()[0].arrows.to.enabled")
