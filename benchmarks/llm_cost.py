"""What relkg's LLM engine and LightRAG send to a model for the same documents, and how long they take.

    python benchmarks/llm_cost.py DOCUMENTS [LIGHTRAG_PYTHON]

LIGHTRAG_PYTHON belongs to an environment of its own, with lightrag-hku and openai. Without it, only relkg is
measured. The model is scripted, so the figures say nothing of accuracy.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from llm_cost_server import Fact, Traffic, answer_lightrag, answer_relkg, choose_facts, serve

from relkg.domain.text import DocumentText
from relkg.errors import RelkgError
from relkg.reading import SUFFIXES, read_document


@dataclass(frozen=True)
class Run:
    name: str
    traffic: Traffic
    seconds: float
    done: int
    passages: int
    stored: str
    embeddings: int = 0


@dataclass(frozen=True)
class Bench:
    documents: dict[Path, DocumentText]
    facts: Sequence[Fact]
    scratch: Path
    delay: float
    concurrency: int

    def relkg(self) -> Run:
        relkg, database = [sys.executable, "-m", "relkg"], ["--db", str(self.scratch / "relkg.db")]
        options = ["--engine", "llm", "--concurrency", str(self.concurrency)]
        with serve(answer_relkg, self.facts, self.delay) as (url, traffic):
            command = [*relkg, "ingest", *database, *options, *map(str, self.documents)]
            _, seconds = self._call(command, OPENAI_BASE_URL=url, RELKG_MODEL="scripted")
        listed, _ = self._call([*relkg, "documents", *database, "--json"])
        rows = [json.loads(line) for line in listed]
        done = sum(row["status"] == "done" for row in rows)
        passages, kept = (sum(row[key] for row in rows) for key in ("passages", "assertions"))
        return Run("relkg", traffic, seconds, done, passages, f"{kept:,} assertions")

    def lightrag(self, python: Path) -> Run:
        texts = self.scratch / "texts"
        texts.mkdir()
        for number, document in enumerate(self.documents.values()):
            (texts / f"{number:05}.txt").write_text(document.text, "utf-8")
        driver = Path(__file__).resolve().with_name("llm_cost_lightrag.py")
        with serve(answer_lightrag, self.facts, self.delay) as (url, traffic):
            lines, seconds = self._call([python, driver, texts, self.scratch / "lightrag", url, str(self.concurrency)])
        said = json.loads(lines[-1])
        name, stored = f"LightRAG {said['version']}", f"{said['relations']:,} edges"
        return Run(name, traffic, seconds, said["done"], said["passages"], stored, said["embeddings"])

    def _call(self, command: Sequence[str | Path], **settings: str) -> tuple[list[str], float]:
        """The lines of output, and the seconds taken. The user's own key and endpoint are not passed on."""
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("OPENAI_", "RELKG_"))}
        began = time.perf_counter()
        ended = subprocess.run(command, env=inherited | settings, cwd=self.scratch, capture_output=True, text=True)
        if ended.returncode:
            sys.exit(f"{command[0]} ended with status {ended.returncode}:\n{ended.stderr[-3000:]}")
        return ended.stdout.splitlines(), time.perf_counter() - began


def figures(run: Run, read: int) -> dict[str, str]:
    traffic = run.traffic
    calls, sent = traffic.calls.total(), traffic.sent.total()
    kinds = ("extraction", "second look", "summary")
    return {
        "": run.name,
        "Documents finished": f"{run.done:,}",
        "Passages or chunks": f"{run.passages:,}",
        "Relations in the replies": f"{traffic.facts:,}",
        "Stored": run.stored,
        "Chat calls": f"{calls:,}",
        **{f"  {kind}": f"{traffic.calls[kind]:,}" for kind in kinds},
        "Calls a passage or chunk": f"{calls / run.passages:.2f}",
        "Characters sent": f"{sent:,}",
        "Sent for each one read": f"{sent / read:.2f}",
        **{f"  in {kind}": f"{traffic.sent[kind] / read:.2f}" for kind in kinds},
        "Characters received": f"{traffic.received:,}",
        "Embedding calls (local)": f"{run.embeddings:,}",
        "Most calls at once": f"{traffic.peak}",
        "Wall time, with start-up": f"{run.seconds:.1f} s",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("documents", type=Path, help="a folder, or one file")
    parser.add_argument("lightrag_python", type=Path, nargs="?")
    parser.add_argument("--concurrency", type=int, default=8, help="calls at once (default 8)")
    parser.add_argument("--delay", type=float, default=0.5, help="seconds that a call takes (default 0.5)")
    args = parser.parse_args()
    if args.lightrag_python and not args.lightrag_python.is_file():
        parser.error(f"{args.lightrag_python} is no file")
    documents = {}
    for path in sorted(args.documents.rglob("*")) if args.documents.is_dir() else [args.documents]:
        if path.is_file() and path.suffix.lower() in SUFFIXES:
            try:
                documents[path.absolute()] = read_document(path.name, path.read_bytes())
            except RelkgError as error:
                parser.error(f"{path}: {error}")
    if not documents:
        parser.error(f"there are no documents at {args.documents}")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(documents, choose_facts(list(documents.values())), Path(scratch), args.delay, args.concurrency)
        runs = [bench.relkg()]
        if args.lightrag_python:
            runs.append(bench.lightrag(args.lightrag_python.absolute()))
    read = sum(len(document.text) for document in documents.values())
    print(f"{len(documents)} documents, {read:,} characters; {args.concurrency} calls at once, {args.delay} s each")
    columns = [figures(run, read) for run in runs]
    for label in columns[0]:
        print(f"{label:26}", *(f"{column[label]:>18}" for column in columns))
    if any(run.done != len(documents) for run in runs):
        sys.exit("Some documents were not finished, so the figures cannot be compared.")


if __name__ == "__main__":
    main()
