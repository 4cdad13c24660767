"""What the embedded engine reads as a duty."""

import pytest

from relkg.domain.duties.exceptions import CarriedExceptions
from relkg.domain.duties.identity import place_of
from relkg.domain.duties.wording import is_normative
from relkg.engines.embedded.duties.reader import DutyReader
from relkg.reading import read_text


def duties(text):
    document = read_text(text)
    reader, carried = DutyReader(document), CarriedExceptions(document)
    return [carried.added_to(duty) for passage in document.passages for duty in reader.read(passage).assertions]


def said(text):
    return [f"{d.subject}|{'not ' * d.is_negated}{d.relation_type}|{d.object}" for d in duties(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The keeper shall not be obliged to weigh the animals.", ["keeper|not MUST|weigh the animals"]),
        ("Visitors need not wear boots.", ["Visitors|not MUST|wear boots"]),
        ("The tenant shall have the right to keep a pet.", ["tenant|MAY|keep a pet"]),
        ("Employees may not share their passwords.", ["Employees|MUST_NOT|share their passwords"]),
        ("No employee may approve their own claim.", ["employee|MUST_NOT|approve their own claim"]),
        ("Under no circumstances may visitors open a cage.", ["visitors|MUST_NOT|open a cage"]),
        ("The warden shall, in doing so, not disclose any names.", ["warden|MUST_NOT|disclose any names"]),
        ("Keepers must lock the gate and not lend the key.",
         ["Keepers|MUST|lock the gate", "Keepers|MUST_NOT|lend the key"]),
        ("Visitors may take photographs but shall not feed the animals.",
         ["Visitors|MAY|take photographs", "Visitors|MUST_NOT|feed the animals"]),
        ("The warden may restrict or prohibit access.", ["warden|MAY|restrict or prohibit access"]),
        ("The keeper shall provide the tools needed to open and clean the cages.",
         ["keeper|MUST|provide the tools needed to open and clean the cages"]),
        ("Laptops must be encrypted.", ["Laptops|MUST|be encrypted"]),
        ("Refunds must be approved by the finance manager.", ["finance manager|MUST|approve refunds"]),
        ("Where the operator finds a leak, it shall close the valve.", ["operator|MUST|close the valve"]),
        ("Member States shall ensure that operators keep a log.", ["operators|MUST|keep a log"]),
        ("The operator shall ensure that drivers keep a log.", ["operator|MUST|ensure that drivers keep a log"]),
        ("Member States shall ensure that a zoo operator that finds that it does not meet the rules takes action.",
         ["zoo operator|MUST|take action"]),
        ("The warden may decide that some or all keepers shall wear masks.",
         ["warden|MAY|decide that some or all keepers shall wear masks"]),
        ("Keepers are required to count the birds and to send the figures to the warden.",
         ["Keepers|MUST|count the birds", "Keepers|MUST|send the figures to the warden"]),
        ("Keepers must wash. Animal Health may inspect any cage, but it must not move the animals.",
         ["Keepers|MUST|wash", "Animal Health|MAY|inspect any cage", "Animal Health|MUST_NOT|move the animals"]),
        ("The operator shall put in place, maintain and test an escape plan.",
         ["operator|MUST|put in place, maintain and test an escape plan"]),
        ("Keepers shall not ride the animals, nor shall they sell them.",
         ["Keepers|MUST_NOT|ride the animals", "Keepers|MUST_NOT|sell them"]),
        ("The sale of ivory is prohibited.", ["this document|PROHIBITS|sale of ivory"]),
        ("This Regulation shall apply to zoos.", []),
        ("An animal shall be deemed to be wild if it was born free.", []),
        ("‘Keeper’ means a person who must feed animals.", []),
        ("A breach may result in dismissal.", []),
        ("Keepers may need more time.", []),
        ("The owner shall not be liable for the loss.", []),
        ("Must keepers wear gloves?", []),
    ],
)  # fmt: skip
def test_party_type_and_action(text, expected):
    assert said(text) == expected


def test_qualifiers_leave_the_action():
    (duty,) = duties(
        "In the case of an escape, the keeper shall without undue delay and, where feasible, not later than two hours "
        "after having noticed it, report the escape to the local authority, unless the animal is harmless."
    )
    assert duty.object == "report the escape to the local authority"
    assert duty.qualifiers.given() == {
        "context_hint": "In the case of an escape",
        "deadline": "without undue delay and, where feasible, not later than two hours after having noticed it",
        "exception": "unless the animal is harmless",
        "recipient": "the local authority",
    }


def test_a_party_that_is_left_out_is_an_exception():
    (duty,) = duties("For that purpose, operators, other than circuses, shall employ a vet.")
    assert (duty.subject, duty.qualifiers.exception) == ("operators", "other than circuses")


def test_a_recipient_keeps_its_alternative():
    (duty,) = duties("The keeper shall send to the warden or, where applicable, the local authority a report.")
    assert duty.qualifiers.recipient == "the warden or, where applicable, the local authority"


def test_the_time_of_a_relative_clause_is_not_the_deadline():
    (duty,) = duties("Keepers shall report escapes to an officer of the county who shall immediately tell the police.")
    assert duty.qualifiers.deadline is None


def test_a_quality_is_no_deadline_and_a_deadline_keeps_its_event():
    quality, timed = duties(
        "The key shall be immediately accessible. Keepers shall, without delay as soon as they see a fire, ring a bell."
    )
    assert (quality.object, quality.qualifiers.deadline) == ("be immediately accessible", None)
    assert timed.qualifiers.deadline == "without delay as soon as they see a fire"


def test_no_later_than_is_a_deadline_and_no_denial():
    (duty,) = duties("Each manager is required to submit the rota no later than 5 May.")
    assert (duty.relation_type, duty.is_negated, duty.qualifiers.deadline) == ("MUST", False, "no later than 5 May")


def test_a_time_stays_in_a_ban():
    assert said("Keepers must not open the gate before the inspection.") == [
        "Keepers|MUST_NOT|open the gate before the inspection"
    ]


LAW = """Whereas:

(1) Keepers must know their animals.

HAVE ADOPTED THIS REGULATION:

Article 1
Keepers

1. Keepers of wild animals shall:

(a) keep a register;

(b) when asked by an inspector, open every cage.

2. Member States shall ensure that the operators concerned submit to the competent authority:

(a) within 24 hours of an escape, a first warning;

(b) a final report not later than one month after the warning.

3. The keeper shall provide the following information:

(a) the species;

(b) the age of the animal.

4. Paragraph 3 shall not apply if any of the following conditions is met:

(a) the animal is a fish;

(b) the keeper may not enter the cage.

5. By way of derogation from paragraph 1, point (a), a circus may keep a diary.

Article 2
Bans

The following practices shall be prohibited:

(a) the use of electric goads, except in an emergency;

(b) the sale of cubs; this prohibition shall not apply to sales between zoos.
"""


def test_lists_and_the_provisions_that_lift_them():
    document = read_text(LAW)
    found = {place_of(duty, document): duty for duty in duties(LAW)}
    assert {place: f"{duty.subject}|{duty.relation_type}|{duty.object}" for place, duty in found.items()} == {
        "Article 1(1)(a)": "Keepers of wild animals|MUST|keep a register",
        "Article 1(1)(b)": "Keepers of wild animals|MUST|open every cage",
        "Article 1(2)(a)": "operators|MUST|submit to the competent authority a first warning",
        "Article 1(2)(b)": "operators|MUST|submit to the competent authority a final report",
        "Article 1(3)": "keeper|MUST|provide the following information: the species; the age of the animal",
        "Article 1(5)": "circus|MAY|keep a diary",
        "Article 2(a)": "this document|PROHIBITS|use of electric goads",
        "Article 2(b)": "this document|PROHIBITS|sale of cubs",
    }
    assert found["Article 1(2)(a)"].qualifiers.given() == {
        "context_hint": "through national law",
        "deadline": "within 24 hours of an escape",
        "recipient": "the competent authority",
    }
    lifted = {place: duty.qualifiers.exception for place, duty in found.items() if duty.qualifiers.exception}
    assert {place: words.partition(":")[0] for place, words in lifted.items()} == {
        "Article 1(1)(a)": "Article 1(5)",
        "Article 1(3)": "Article 1(4)",
        "Article 2(a)": "except in an emergency",
        "Article 2(b)": "Article 2(b)",
    }
    assert "(a) the animal is a fish" in lifted["Article 1(3)"]


def test_a_long_ban_keeps_the_words_that_narrow_it():
    narrowing = " and ".join(f"that were made in plant number {number}" for number in range(6))
    (duty,) = duties(f"Dealers shall not sell traps {narrowing}.")
    assert len(duty.object.split()) <= 30
    assert duty.qualifiers.context_hint.endswith("plant number 5")


def test_only_texts_that_bind_parties_are_normative():
    policy = "Travel Policy\n\nEmployees must book through the agency. Managers must approve each trip."
    manual = "Installing\n\nYou must be root. The path must exist. Users must log in again. The name must be unique."
    assert [is_normative(read_text(text)) for text in (LAW, policy, manual)] == [True, True, False]
