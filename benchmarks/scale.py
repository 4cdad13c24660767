"""Import, one more document, a decision and the pages, at 10,000 assertions and at a million.

python benchmarks/scale.py [--size N]
"""

from __future__ import annotations

import argparse
import json
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median

import corpus
import psutil
from playwright.sync_api import Page, sync_playwright

from relkg import Workspace

RELKG = [sys.executable, "-m", "relkg"]
SMALL = 10_000
PAGES = {
    "documents": "[data-testid=stDataFrame]",
    "review": "#triage h2",
    "concepts": "[data-testid=stDataFrame]",
    "graph": "body[data-drawn]",
    "ask": "text=Show the plan",
    "export": "button:has-text('Download')",
    "overview": "text=Draw a sample",
    "history": "[data-testid=stDataFrame]",
    "settings": "text=Accept without review",
}
_WATCH_FOR_STALLS = """() => {
  let last = performance.now();
  window.stall = 0;
  setInterval(() => { stall = Math.max(stall, performance.now() - last); last = performance.now(); }, 10);
}"""


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def bare(lines: Path) -> None:
    """Parse, insert and group the file with nothing but the standard library."""
    names = list(next(corpus.records(SMALL)))
    with closing(sqlite3.connect(lines.with_suffix(".bare"))) as db, lines.open(encoding="utf-8") as records:
        db.execute(f"CREATE TABLE said ({', '.join(names)})")
        rows = ([record[name] for name in names] for record in map(json.loads, records))
        db.executemany(f"INSERT INTO said VALUES ({', '.join('?' * len(names))})", rows)
        db.execute(
            "CREATE TABLE grouped AS SELECT subject, relation_type, object, count(*), count(DISTINCT document),"
            " avg(type_confidence), avg(is_negated), avg(is_hedged), avg(is_conditional) FROM said GROUP BY 1, 2, 3"
        )
        db.commit()


def imported(lines: Path) -> tuple[float, float]:
    """The seconds of `relkg import`, which consolidates too, and the peak megabytes of all its processes together."""
    started, peak = time.perf_counter(), 0
    command = psutil.Popen([*RELKG, "import", lines, "--db", lines.with_suffix(".db")])
    while command.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(each.memory_info().rss for each in (command, *command.children())))
        time.sleep(0.1)
    if command.returncode:
        sys.exit("The import failed.")
    return time.perf_counter() - started, peak / 1e6


def single_changes(database: Path) -> dict[str, float]:
    """Medians. An added document has 100 assertions about the same concepts at either size.

    Its first is one more for the large relation, which is timed apart.
    """
    lines = database.with_suffix(".more")

    def added(seed: int, first: int) -> float:
        records = islice(corpus.records(SMALL, seed), first, corpus.PER_DOCUMENT)
        lines.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
        return seconds(lambda: workspace.import_file(lines))

    with Workspace(database) as workspace:
        ids = [item.id for item in workspace.queue("candidates", 21)]
        return {
            "add a document": median(added(seed, 1) for seed in range(2, 17)),
            "  to the large relation": median(added(seed, 0) for seed in range(17, 22)),
            "one decision": median(seconds(partial(workspace.decide, id, "accept")) for id in ids),
        }


@contextmanager
def served(database: Path) -> Iterator[Page]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [*RELKG, "serve", "--no-browser", "--port", str(port), "--db", str(database)]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as server, sync_playwright() as playwright:
        try:
            assert server.stderr and server.stderr.readline()
            quiet = ["--disable-background-networking", "--disable-component-update"]
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
            context = browser.new_context(base_url=f"http://127.0.0.1:{port}")
            context.add_cookies([{"name": "relkg_reviewer", "value": "bench", "url": f"http://127.0.0.1:{port}"}])
            context.set_default_timeout(120_000)
            yield context.new_page()
        finally:
            server.terminate()


def opened(page: Page, name: str) -> None:
    page.goto("/" if name == "documents" else f"/{name}")
    (page.frame_locator("iframe") if name == "graph" else page).locator(PAGES[name]).first.wait_for()


def in_browser(page: Page) -> dict[str, float]:
    def pressed(until_saved: bool) -> None:
        shown = page.locator("article").get_attribute("data-id")
        page.keyboard.press("r")
        page.locator(f"article[data-id]:not([data-id='{shown}'])").wait_for()
        if until_saved:
            page.locator("[data-unsaved='0']").wait_for(state="attached")

    found = {f"open {name}": median(seconds(partial(opened, page, name)) for _ in range(5)) for name in PAGES}
    page.goto("/review?queue=candidates")
    page.locator(PAGES["review"]).wait_for()
    found["key to next card"] = median(seconds(lambda: pressed(False)) for _ in range(9))
    found["key to saved"] = median(seconds(lambda: pressed(True)) for _ in range(9))
    return found


def graph_page(database: Path) -> None:
    """With no worker at work. A stall is the longest gap between the ticks of a timer in the drawing's frame."""
    with Workspace(database) as workspace, served(database) as page:
        drawn = page.frame_locator("iframe").locator(PAGES["graph"])
        took = median(seconds(partial(opened, page, "graph")) for _ in range(5))
        print(f"graph page on {workspace.stats()['edges']:,} edges: drawn in {took:.1f} s")
        drawn.evaluate(_WATCH_FOR_STALLS)
        page.get_by_role("combobox", name="Size").click()
        page.get_by_role("option", name="1,000").click()
        took = seconds(page.frame_locator("iframe").locator("body[data-drawn='1000']").wait_for)
        page.wait_for_timeout(1000)
        print(f"  1,000 concepts in {took:.1f} s, longest stall {drawn.evaluate('() => stall'):.0f} ms", flush=True)


def in_use(database: Path) -> dict[str, float]:
    """With a worker ingesting all the while that the browser is timed."""
    found, text = single_changes(database), database.with_suffix(".txt")
    sentences = (record["evidence"] for record in corpus.records(200_000, seed=99))
    text.write_text(
        "\n\n".join(f"The report says that {each}" for each in sentences if "Hub" not in each), encoding="utf-8"
    )
    with (
        served(database) as page,
        subprocess.Popen([*RELKG, "ingest", text, "--db", database], stderr=subprocess.DEVNULL) as busy,
    ):
        try:
            with Workspace(database) as workspace:
                while busy.poll() is None and not any(
                    each.active and each.passages_done for each in workspace.documents()
                ):
                    time.sleep(2)
            found |= in_browser(page)
            if busy.poll() is not None:
                sys.exit("The ingest ended before the pages were timed.")
        finally:
            busy.terminate()
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1_000_000)
    large = parser.parse_args().size
    with tempfile.TemporaryDirectory() as folder:
        files = {size: corpus.write(Path(folder, f"{size}.jsonl"), size) for size in (SMALL, large // 10, large)}
        runs = {size: imported(path) for size, path in files.items()}
        (took, megabytes), plain = runs[large], seconds(lambda: bare(files[large]))
        print(f"import of {large:,}: {took:.1f} s, {megabytes:.0f} MB")
        print(f"  {took / runs[large // 10][0]:.1f} times that of {large // 10:,} ({runs[large // 10][0]:.1f} s)")
        print(f"  {took / plain:.1f} times bare sqlite3 ({plain:.1f} s)", flush=True)
        graph_page(files[large].with_suffix(".db"))
        small, big = (in_use(files[size].with_suffix(".db")) for size in (SMALL, large))
    print(f"{'milliseconds':24} {SMALL:>10,} {large:>10,}  ratio")
    for name in small:
        print(f"{name:24} {small[name] * 1000:10.0f} {big[name] * 1000:10.0f} {big[name] / small[name]:6.2f}")


if __name__ == "__main__":
    main()
