"""Guards the shipped model against a drop in accuracy, on sentences that it was not trained on."""

from relkg.domain.config import Config, EngineOptions
from relkg.domain.scoring import evaluate
from relkg.workspace.documents.pipeline import extract

LEAST_F1 = 0.85

SENTENCES = {
    "Harbourline keeps its session state in Redis.": ["Harbourline USES Redis"],
    "The billing service talks to the warehouse system every night.": [
        "billing service INTEGRATES_WITH warehouse system"
    ],
    "With connection pooling, the gateway avoids socket exhaustion.": ["connection pooling PREVENTS socket exhaustion"],
    "A corrupt journal can bring about a failed restart.": ["corrupt journal CAUSES failed restart"],
    "Without a signing key, the release job will not start.": ["release job REQUIRES signing key"],
    "The spleen is one of the organs of the lymphatic system.": ["spleen PART_OF lymphatic system"],
    "Iron deficiency often gives rise to anaemia in young children.": ["Iron deficiency CAUSES anaemia"],
    "Regular flossing lowers the risk of gum disease.": ["flossing PREVENTS gum disease"],
    "Ferry operators shall draw up an evacuation plan and a maintenance schedule.": [
        "Ferry operators REQUIRES evacuation plan",
        "Ferry operators REQUIRES maintenance schedule",
    ],
    "Cargo bicycles fall within the scope of the Road Safety Code.": ["Road Safety Code APPLIES_TO Cargo bicycles"],
    "In March, Kestrel took the place of the old mail relay.": ["Kestrel REPLACES mail relay"],
    "Use the Ledger API rather than the export script.": ["Ledger API REPLACES export script"],
    "Soft metals, for instance tin and lead, melt in an ordinary fire.": [
        "tin SUBTYPE_OF Soft metals",
        "lead SUBTYPE_OF Soft metals",
    ],
    "Thanks to write-ahead logging, crash recovery is possible.": ["write-ahead logging ENABLES crash recovery"],
    "The control unit is made up of a timer and a relay board.": [
        "timer PART_OF control unit",
        "relay board PART_OF control unit",
    ],
    "Tidewater is written in Erlang.": ["Tidewater USES Erlang"],
    "The mobile app authenticates customers with OAuth.": ["mobile app USES OAuth"],
    "Soil erosion stems from overgrazing.": ["overgrazing CAUSES Soil erosion"],
    "Pinecrest, a fork of Larch, appeared last winter.": ["Pinecrest VERSION_OF Larch"],
    "A building permit is mandatory for roof extensions.": ["roof extensions REQUIRES building permit"],
    "Content hashing makes incremental builds feasible.": ["Content hashing ENABLES incremental builds"],
    "A tariff is a tax that a country levies at its border.": ["tariff SUBTYPE_OF tax"],
    "The plugin loader lives inside the Marlin kernel.": ["plugin loader PART_OF Marlin kernel"],
    "Input validation is the first defence against SQL injection.": ["Input validation PREVENTS SQL injection"],
    "We met in Lisbon and talked about the budget until midnight.": [],
    "Open the settings page, and then press the blue button.": [],
    "Prices rose by three per cent in the second quarter.": [],
    "The next chapter describes Kestrel, Marlin and Tidewater.": [],
    "Thank you to everyone who sent us a bug report this year.": [],
    "Nobody knows whether Tidewater depends on the message broker.": [],
    "It is a pity that the meeting about the firewall ran so late.": [],
    "The committee shall meet at least twice a year.": [],
    "Figure 4 shows the heart and the lungs from the front.": [],
    "If the importer uses FTP, please tell the help desk.": [],
    "This takes about ten minutes on a laptop.": [],
    "Kestrel is faster than Marlin on small files.": [],
}


def label(text):
    kind = next(word for word in text.split() if word.isupper() and len(word) > 3)
    subject, target = text.split(f" {kind} ")
    return {"subject": subject, "relation_type": kind, "object": target}


def found(text):
    said = extract(text, Config(), EngineOptions())
    return [{"subject": each.subject, "relation_type": each.relation_type, "object": each.object} for each in said]


def test_the_shipped_model_keeps_its_accuracy():
    scores = evaluate((found(text), list(map(label, labels))) for text, labels in SENTENCES.items())
    assert scores["all"].figures()["f1"] >= LEAST_F1
