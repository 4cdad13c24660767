import pytest
from openpyxl import Workbook
from openpyxl.comments import Comment
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font, PatternFill

from relkg.reading.cell_formats import shown
from tests.reading.writers import saved
from tests.support import graph, ingest

KAFKA = {"Kafka REQUIRES ZooKeeper"}
WIDE = [f"Measurement of the day {day}" for day in range(88)]


@pytest.mark.parametrize(
    ("table", "relations"),
    [
        ("Component,Requires,Notes\nKafka,ZooKeeper,\n", KAFKA),
        ("Component,Notes,Requires\nKafka,We looked at it last spring.,ZooKeeper\n", KAFKA),
        ("Component,Requires\n账本,ZooKeeper\nKafka,Учёт\n", {"账本 REQUIRES ZooKeeper", "Kafka REQUIRES Учёт"}),
        (f"Component,{','.join(WIDE)},Requires\nKafka,{'a rather long value,' * 88}ZooKeeper\n", KAFKA),
        ("ID,Team,Name,depends_on\nS-1,Data,Kafka,ZooKeeper\n", KAFKA),
        ("Team,Uses\nFinance,Abacus\n", {"Finance USES Abacus"}),
        ("System,Requires\nKafka,ZooKeeper\n,\nSolr,Java\n", KAFKA | {"Solr REQUIRES Java"}),
        ("System,Requires\nKafka,ZooKeeper\nTool,Replaces\nGit,Subversion\n", KAFKA | {"Git REPLACES Subversion"}),
        ("System,Requires,,Tool,Replaces\nKafka,ZooKeeper,,Git,Subversion\n", KAFKA | {"Git REPLACES Subversion"}),
        ("System,Requires\nKafka,ZooKeeper\n\nName,Phone\nReception,Extension\n", KAFKA),
        ('System,Requires\nKafka,"☒ ZooKeeper\n☐ Redis"\n', KAFKA),
        (",Requires\nKafka,ZooKeeper\n", KAFKA),
        ("Ticket,Raised by,Broker,Requires\nOPS-12,Dana,Kafka,ZooKeeper\n", KAFKA),
        ("Looked after,Broker,Requires\nData team,Kafka,ZooKeeper\n", KAFKA),
        ("Broker,Requires\nKafka,ZooKeeper\nNew thing,Replaces\nGit,Subversion\n", KAFKA | {"Git REPLACES Subversion"}),
        ("From,Link,To\nKafka,requires,ZooKeeper\nGit,replaces,Subversion\nSolr,uses,Java\n", set()),
        ("Kafka requires:\n☒,ZooKeeper\n☐,Redis\n", KAFKA),
    ],
    ids=range(17),
)
def test_rows_are_read_under_their_header(store, table, relations):
    ingest(store, "stock.csv", table)
    assert set(graph(store)) == relations


def test_a_long_csv_keeps_its_delimiter(read):
    document, _ = read("a.csv", "Name,Requires\n" + "Kafka,Java; ZooKeeper;Linux\n" * 3000)
    assert document.text.startswith("Name | Requires\nKafka | Java; ZooKeeper;Linux\n")


@pytest.mark.parametrize(
    "table",
    [
        "Name     Fuel   Door\n-----    ----   ----\nNorth    gas    steel\nSouth           oak",
        "+----+\n| Name | Fuel | Door |\n+====+\n| North | gas | steel |\n| South | | oak |\n+----+",
    ],
)
def test_plain_text_has_tables(read, table):
    assert read("a.txt", table)[1] == ["Name | Fuel | Door", "North | gas | steel", "South |  | oak"]


def test_a_sheet_loses_what_its_rules_strike_out_or_hide(read):
    book = Workbook()
    sheet = book.active
    for row in (["Kiln", "State"], ["North", "Dropped"], ["South", "live"], ["East", "live"]):
        sheet.append(row)
    sheet.conditional_formatting.add("A2:B99", FormulaRule(['$B2="dropped"'], font=Font(strike=True)))
    sheet["B4"].number_format = ";;;"
    sheet["A3"].comment = Comment("Ask the owner.", "Ana")
    document, said = read("a.xlsx", saved(book))
    assert said == ["Kiln | State", "South | live", "East"]
    assert [note.split(" was")[0] for note in document.left_out] == ["A comment", "Hidden text", "Struck-out text"]


def test_a_sheet_is_read_as_it_is_shown(read):
    book = Workbook()
    sheet = book.active
    for row in (
        ["Kiln", "Fuel", "Secret"],
        ["North", "gas", "x"],
        ["South", "coal"],
        ["East", "=B2"],
        [],
        ["Oven", "Heat"],
    ):
        sheet.append(row)
    sheet.append(["Big", "high"])
    sheet["A6"].font = sheet["B6"].font = Font(bold=True)
    sheet["XFD2"].fill = PatternFill("solid", "FFFF00")
    sheet.row_dimensions[3].hidden = sheet.column_dimensions["C"].hidden = True
    document, said = read("a.xlsx", saved(book))
    assert said == ["Kiln | Fuel", "North | gas", "East", "Oven | Heat", "Big | high"]
    assert document.sentences[-1].lead_in == 3
    assert [note.split(" was")[0] for note in document.left_out] == ["A formula with no saved result", "Hidden text"]


@pytest.mark.parametrize(
    ("value", "pattern", "text"),
    [
        (1200, '"$"#,##0', "$1,200"),
        (45.5, "#,##0.00 [$€-407]", "45.50 €"),
        (-3.5, "0.00_);[Red](0.00)", "(3.50)"),
        (7, '"REQ-"000', "REQ-007"),
        (0.125, "0%", "13%"),
        (1.5, "# ?/?", "1 1/2"),
        (5551234, "000\\-0000", "555-1234"),
        (2500000, '0.0,," M"', "2.5 M"),
        (0.00012, "0.0E+00", "1.2E-04"),
        (30, 'General" days"', "30 days"),
    ],
)
def test_numbers_are_as_the_sheet_shows_them(value, pattern, text):
    assert shown(value, pattern) == text
