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
    ("The billing service requires RabbitMQ.", "The billing service does not depend on RabbitMQ."),
    ("Stevedore uses Memcached for sessions.", "Stevedore does not use Memcached."),
    ("Tugline uses Elasticsearch.", "Tugline does not use Elasticsearch for anything."),
    ("The retention policy applies to contractors.", "Contractors are exempt from the retention policy."),
    ("The travel policy applies to interns.", "Interns are not covered by the travel policy."),
    ("Winchman requires a GPU.", "A GPU is not required by Winchman."),
    ("Davit requires Kerberos.", "Davit works without Kerberos."),
    ("Plimsoll relies on ZooKeeper.", "Plimsoll has no dependency on ZooKeeper."),
    ("Ballast integrates with Jira.", "Ballast is incompatible with Jira."),
    ("Bilgewatch is compatible with Windows.", "Bilgewatch is not compatible with Windows."),
    ("Cold storage prevents spoilage.", "Cold storage does not prevent spoilage in practice."),
    ("Overfishing causes coral loss.", "Our study found that overfishing does not cause coral loss."),
    ("Sextant requires a licence key.", "Despite what the manual says, Sextant does not require a licence key."),
    ("Chartroom uses OpenSSL.", "Chartroom never used OpenSSL."),
    ("Foghorn depends on Twilio.", "As of March 2025, Foghorn no longer depends on Twilio."),
    ("Halyard uses Terraform.", "We confirmed with the team that Halyard does not use Terraform."),
    ("Spinnaker requires Helm.", "In its current form, Spinnaker does not require Helm."),
    ("Jetty uses Log4j.", "For the avoidance of doubt, Jetty does not use Log4j."),
    ("Mainsail requires SELinux.", "Mainsail does not require SELinux at this time."),
    ("The Port Code applies to yachts.", "The Port Code does not apply to yachts, as the court held in 2019."),
    ("Rudder enables single sign-on.", "Rudder prevents single sign-on."),
    ("Anchorage supports SAML.", "SAML is not supported by Anchorage."),
    ("Lifeline uses GPS.", "Lifeline used GPS until 2022."),
    ("Purser uses Stripe.", "Purser has switched from Stripe to Adyen."),
    ("Galley is a component of Steward.", "Galley is no longer part of Steward."),
    ("Bosun requires root access.", "Bosun does not require root access, for security reasons."),
    ("Coxswain uses gRPC.", "On closer inspection, Coxswain does not use gRPC."),
    ("Deckhand requires Node.js.", "Unlike older tools, Deckhand doesn't need Node.js."),
    ("Ensign uses cookies.", "Ensign does not use cookies of any kind."),
    ("Flotsam requires a database.", "Flotsam does not require a database in order to work."),
    ("Marlin requires Docker.", "Marlin does not actually need Docker."),
    ("The export tool uses FTP.", "The export tool has never used FTP."),
    ("Orca depends on Redis.", "Orca doesn't depend on Redis, whatever the wiki says."),
    ("The leave policy applies to temporary staff.", "The leave policy does not apply to temporary staff."),
    ("Tern uses Kafka for events.", "Tern does not use Kafka for events."),
    ("Petrel integrates with Slack.", "Petrel does not integrate with Slack today."),
    ("Caching causes stale reads.", "In our experience, caching does not cause stale reads."),
    ("Skua requires a licence.", "No licence is required by Skua."),
    ("Puffin uses MD5.", "After the audit we can state that Puffin does not use MD5."),
    ("Gannet is compatible with Linux.", "Gannet does not work with Linux."),
    ("Auk requires Python 3.", "Auk does not require Python 3 in any way."),
    ("Helmets prevent head injuries.", "Helmets do not prevent head injuries, according to the trial."),
    ("Fulmar uses cookies.", "To be clear, Fulmar uses no cookies."),
    ("Shearwater relies on DNS.", "Shearwater does not rely on DNS."),
    ("The Data Code applies to charities.", "Charities are not subject to the Data Code."),
    ("Kittiwake requires an agent on each host.", "Kittiwake does not require an agent."),
    ("Razorbill uses Oracle.", "Razorbill dropped Oracle in 2021."),
    ("Cormorant supports LDAP.", "Cormorant does not support LDAP at present."),
    ("Guillemot requires a reboot.", "In most people's opinion it does, but Guillemot does not require a reboot."),
    ("Eider uses Java.", "In reality, Eider does not use Java in any form."),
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
    quotes = [quote for relation in workspace.relations() for quote in relation.evidence]
    print(f"{sum(bool(quote.locator) for quote in quotes)} of {len(quotes)} quotes have a locator")
    for maturity in ("CONFLICTING", "VALIDATED"):
        relations = list(workspace.relations(maturity))
        print(f"# {maturity}: {len(relations)}, on {sum(bool(each.queue) for each in relations)} cards")
        for relation in relations:
            print(f"{relation.subject} {relation.relation_type} {relation.object}{relation.qualification}")
            for quote in (*relation.evidence, *relation.opposing):
                print(f"  {quote.stance.value}: {' '.join(quote.evidence.split())} ({quote.citation})")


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
