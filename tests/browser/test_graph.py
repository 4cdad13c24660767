from itertools import pairwise

from playwright.sync_api import expect

from relkg.workspace.review import history
from tests.browser.steps import canvas, drawn_edges, go, press, saved, sentence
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
    expect(sentence(page)).to_have_text("Zeta requires Alpha")
    expect(page.locator("#triage")).to_contain_text(waiting.evidence[0].evidence)
    expect(frame.get_by_role("tooltip")).to_have_text("Zeta requires Alpha: Candidate, 1 source")
    press(page, "a")

    expect(frame.get_by_role("tooltip")).to_have_text("Zeta requires Alpha: Validated, 1 source")
    sentence(page).hover()
    expect(frame.get_by_role("tooltip")).to_be_hidden()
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


def test_the_address_holds_the_view_and_back_retraces_it(store, page):
    load(store, *(record("a", one, "USES", other) for one, other in pairwise(["Orion", "Lyra", "Hydra", "Vega"])))
    load(store, record("b", "Orion", "CAUSES", "Rust"))
    views = [
        ("Orion", "Lyra", "Rust"),
        ("Orion", "Lyra"),
        ("Orion", "Lyra", "Hydra"),
        ("Orion", "Lyra", "Hydra", "Vega"),
    ]
    page.goto("/ask")
    page.get_by_role("textbox").first.fill("Does Orion use Lyra?")
    page.keyboard.press("Enter")
    page.get_by_text("Details").click()
    page.get_by_role("link", name="Review it").click()
    expect(sentence(page)).to_have_text("Orion uses Lyra")
    page.go_back()
    expect(page.get_by_role("heading", name="Tell")).to_be_visible()

    go(page, "Graph")
    frame = canvas(page)
    choose(page, "Find a concept", "Orion")
    shows(frame, *views[0])
    page.get_by_role("button", name="Filters").click()
    page.get_by_role("combobox", name="Relation type").press_sequentially("USES")
    page.keyboard.press("Enter")
    shows(frame, *views[1])
    page.mouse.click(5, 700)  # Closes the filters.
    choose(page, "Depth", "Depth 2")
    shows(frame, *views[2])
    click(frame, "node", graph(store)["Hydra USES Vega"].subject_id, times=2)
    shows(frame, *views[3])
    expanded = page.url
    page.get_by_text("Unreviewed, dashed").click()
    shows(frame, "Orion")

    receiver = page.context.new_page()
    for link, view in ((expanded, views[3]), (page.url, ["Orion"])):
        receiver.goto(link)
        shows(canvas(receiver), *view)
    for view in [*reversed(views), (*views[3], "Rust")]:
        page.go_back()
        shows(frame, *view)
    expect(page.get_by_role("combobox", name="Find a concept")).to_have_value("")
    page.go_back()
    expect(page.get_by_role("heading", name="Tell")).to_be_visible()


def test_a_double_click_in_the_panel_is_one_click(store, page):
    load(store, record("a"), record("b", is_negated=True))
    (relation,) = graph(store).values()
    page.goto("/graph")
    canvas(page)
    page.locator(".relations button").dblclick()
    accept = page.locator("#triage button.primary")
    accept.hover()
    for count in (1, 1, 2):  # The system counts only a quick second click as part of a double one.
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
    saved(page)
    assert [line.action for line in history.lines(store, relation.id)] == ["accept"]
    press(page, "u")
    assert maturities(store) == {"Zeta REQUIRES Alpha": "CONFLICTING"}


def test_a_full_legend_shows_every_entry(store, visit, tmp_path):
    kinds = ("Product", "Component", "Standard", "Organisation", "Role", "Process", "Data", "Risk")
    load(store, *(record(source, f"Zeta {kind}", subject_type=kind) for kind in kinds for source in "ab"))
    assert run("export", "-o", tmp_path / "graph.html").code == 0
    page = visit(tmp_path.as_uri(), reviewer=None)
    page.set_viewport_size({"width": 800, "height": 600})
    page.goto((tmp_path / "graph.html").as_uri())
    for word in (*kinds, "Validated", "Thicker"):
        expect(page.locator("#legend").get_by_text(word)).to_be_in_viewport(ratio=1)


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
