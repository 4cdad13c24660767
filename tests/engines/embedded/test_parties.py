import pytest

from relkg.engines.embedded.parties import party_type


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("Ingrid Solberg", "Ingrid Solberg uses the ledger.", "Person"),
        ("Ngozi Adeyemi", "Ngozi Adeyemi needs a token.", "Person"),
        ("Okonkwo", "Okonkwo, who wrote the plan, needs a token.", "Person"),
        ("Alice", "Alice approved the plan.", "Person"),
        ("Novartis", "Novartis uses Kafka.", "Organisation"),
        ("Globex", "Globex uses Kafka. The CEO of Globex is pleased.", "Organisation"),
        ("Brightwater", "Brightwater, a Danish insurer, uses Kafka.", "Organisation"),
        ("Zorvex", "Zorvex announced a new ledger.", "Organisation"),
        ("Jenkins", "Jenkins requires Java.", None),
        ("Apache Kafka", "Apache Kafka requires Java.", None),
        ("Docker Engine", "Docker Engine uses containerd.", None),
        ("Google Chrome", "Google Chrome uses Blink.", None),
        ("Spotify", "Install Spotify first. Spotify 1.2 needs a network.", None),
    ],
)
def test_people_and_companies_are_told_from_products(name, text, kind):
    assert party_type(name, text) == kind
