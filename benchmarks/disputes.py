"""Ingests documents with no reviewer, and lists what conflicts and what became an edge, so that they can be read.

    python benchmarks/disputes.py DOCUMENT_OR_FOLDER...

With no argument it plants disputes between two documents, and counts those that reach the Conflicting queue.
"""

from __future__ import annotations

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from relkg import Workspace

# One document states the first sentence of each pair, and another the second.
PLANTED = [
    ("Dockside requires Oracle.", "Dockside does not require Oracle."),
    ("Quayline uses Redis.", "It is a myth that Quayline uses Redis."),
    ("Berthwise depends on Consul.", "At no point does Berthwise depend on Consul."),
    ("Tidemark requires Java.", "In fact, Tidemark doesn't require Java at all."),
    ("Cranefly uses MongoDB.", "Cranefly uses SQLite instead of MongoDB."),
    ("Pilotage integrates with Salesforce.", "In our tests, Pilotage did not integrate with Salesforce."),
    ("The Harbour Act applies to ferries.", "According to the ministry, the Harbour Act does not apply to ferries."),
    ("Salt spray causes corrosion.", "The investigation ruled out that salt spray causes corrosion."),
    ("Moorings requires Python.", "Neither Moorings nor its installer requires Python."),
    ("Slipway needs a licence server.", "Slipway needs no licence server."),
    ("Gangway requires Flash.", "Gangway no longer requires Flash."),
    ("Ledgerly uses Kafka.", "Ledgerly stopped using Kafka in March."),
    ("Keelson uses MySQL.", "Keelson migrated from MySQL to PostgreSQL."),
    ("Bollard is part of Wharf.", "Bollard was removed from Wharf in v2.4."),
    ("Dredging causes flooding.", "Dredging prevents flooding."),
    ("Capstan replaces Windlass.", "Windlass replaces Capstan."),
    ("Fender requires Docker on Windows.", "Fender does not require Docker on Windows."),
    ("Hawser supports IPv6.", "Hawser does not support IPv6, which surprised us."),
    ("Lanyard requires Perl.", "Contrary to the wiki, Lanyard does not require Perl to run."),
    ("Buoyant requires Nginx.", "It is not true that Buoyant requires Nginx."),
]


def undisputed(folder: Path) -> list[tuple[str, str]]:
    """The planted disputes that do not reach the Conflicting queue."""
    workspace = Workspace(str(folder / "planted.db"))
    for side in (0, 1):
        path = folder / f"side-{side}.md"
        path.write_text("\n\n".join(pair[side] for pair in PLANTED), encoding="utf-8")
        workspace.ingest(path)
    quotes = {quote.evidence for relation in workspace.relations("CONFLICTING") for quote in relation.evidence}
    return [pair for pair in PLANTED if pair[0] not in quotes]


def report(folder: Path, paths: list[Path]) -> None:
    workspace = Workspace(str(folder / "documents.db"))
    for path in paths:
        workspace.ingest(path)
    for maturity in ("CONFLICTING", "VALIDATED"):
        relations = list(workspace.relations(maturity))
        print(f"# {maturity}: {len(relations)}")
        for relation in relations:
            print(f"{relation.subject} {relation.relation_type} {relation.object}")
            for quote in relation.evidence:
                print(f"  {'-' if quote.is_negated else '+'} {' '.join(quote.evidence.split())}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", type=Path, nargs="*")
    paths = parser.parse_args().paths
    with TemporaryDirectory() as folder:
        if paths:
            report(Path(folder), paths)
            return
        missed = undisputed(Path(folder))
        print(f"{len(PLANTED) - len(missed)} of {len(PLANTED)} planted disputes conflict", *missed, sep="\n")


if __name__ == "__main__":
    main()
