"""The same sentences and tables, nested and sized at random, give the same text and relations in every format."""

import itertools
import random

import pytest

from relkg.reading import read_document
from tests.reading import writers
from tests.reading.writers import Grid, Items, Text
from tests.support import graph, ingest

RELATIONS = {"Requires": "REQUIRES", "Replaces": "REPLACES", "Uses": "USES"}


def make_content(chance):
    """A content, its sentences, and the relations that its tables state."""
    names = ["".join(parts).title() for parts in itertools.product(("zo", "ka", "vu", "mi", "re", "ta"), repeat=4)]
    chance.shuffle(names)
    content, sentences, relations = [], [], set()

    def sentence():
        sentences.append(f"The crew painted {names.pop()} in spring.")
        return sentences[-1]

    for kind in chance.sample([Text, Items, Grid] * 3, 9):
        if kind is Items:
            depths = itertools.accumulate(
                range(chance.randint(1, 24)), lambda at, _: chance.choice([*[at + 1] * 9, at // 2])
            )
            content.append(Items([(depth, sentence()) for depth in depths]))
        elif kind is Grid:
            titles = ["System", *chance.sample(list(RELATIONS), 2)]
            titles.insert(chance.choice([0, 3]), chance.choice(["Owner", "Status"]))
            rows = [[names.pop() for _ in titles] for _ in range(chance.randint(1, 9))]
            for row in rows:
                row[chance.choice([2, 3])] *= chance.random() < 0.6
                cells = dict(zip(titles, row, strict=True))
                relations |= {
                    f"{cells['System']} {to} {cells[title]}" for title, to in RELATIONS.items() if cells.get(title)
                }
            content.append(Grid([titles, *rows]))
        else:
            content.append(Text(sentence()))
    return content, sentences, relations


@pytest.fixture
def files(make_docx, make_pdf):
    def _files(content, chance):
        made = {
            "md": writers.markdown(content),
            "mdx": writers.markdown(content),
            "txt": writers.markdown(content),
            "rst": writers.rst(content),
            "html": writers.html(content, unclosed=chance.choice([0, 2500])),
            "eml": writers.mail(content),
            "csv": writers.delimited(content),
            "xlsx": writers.workbook(content),
            "pptx": writers.slides(content),
            "docx": make_docx(writers.word_body(content)),
            "pdf": make_pdf(*writers.pdf_pages(content)),
        }
        return {f"plant.{suffix}": data.encode() if isinstance(data, str) else data for suffix, data in made.items()}

    return _files


def stated_by_tables(document):
    for row in filter(None, map(document.table_row, range(len(document.sentences)))):
        titles, cells = ([document.text[slice(*span)] for span in spans] for spans in (row.header, row.cells))
        pairs = zip(titles, cells, strict=False)
        yield from (
            f"{cells[row.subject]} {RELATIONS[title]} {cell}" for title, cell in pairs if cell and title in RELATIONS
        )


@pytest.mark.parametrize("seed", range(6))
def test_every_sentence_and_row_comes_back(files, seed):
    chance = random.Random(seed)
    content, sentences, relations = make_content(chance)
    for name, data in files(content, chance).items():
        document = read_document(name, data)
        said = [document.text[sentence.start : sentence.end] for sentence in document.sentences]
        assert [sentence for sentence in said if sentence.endswith(".")] == sentences, name
        assert set(stated_by_tables(document)) == relations, name
        assert document.left_out == (), name


def test_the_engine_finds_the_same_relations(files, store):
    chance = random.Random(99)
    content, _, relations = make_content(chance)
    made = files([part for part in content if isinstance(part, Grid)], chance)
    for name, data in made.items():
        ingest(store, name, data)
    found = {name: {quote.document for quote in relation.evidence} for name, relation in graph(store).items()}
    assert found == dict.fromkeys(relations, frozenset(made))
