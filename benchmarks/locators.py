"""Measures locators against the ids that EUR-Lex gives the recitals, articles and paragraphs of a law.

    python benchmarks/locators.py LAW.html [SAME_LAW.pdf ...]

The readers never look at these ids. A sentence counts if it stands in exactly one of the provisions.
"""

import re
import sys
import time
from pathlib import Path

from lxml import html

from relkg.reading import read_document


def letters(text: str) -> str:
    return re.sub(r"[\W\d_]", "", text)


def provisions(path: str) -> dict[str, str]:
    """Each provision's locator and letters. An article counts as a whole only if it has no numbered paragraphs."""
    found = {}
    for element in html.parse(path).xpath("//div[@id]"):
        if recital := re.fullmatch(r"rct_(\d+)", element.get("id")):
            found[f"Recital {recital[1]}"] = element
        elif article := re.fullmatch(r"art_(\d+)", element.get("id")):
            found[f"Article {article[1]}"] = element
        elif (paragraph := re.fullmatch(r"(\d{3})\.(\d{3})", element.get("id"))) and not element.xpath(
            "ancestor::table"
        ):
            found.pop(f"Article {int(paragraph[1])}", None)
            found[f"Article {int(paragraph[1])}({int(paragraph[2])})"] = element
    return {locator: letters(element.text_content()) for locator, element in found.items()}


def main(law: str, *copies: str) -> None:
    known = provisions(law)
    for path in map(Path, (law, *copies)):
        document = read_document(path.name, path.read_bytes())
        began = time.process_time()
        locators = [document.locator_of(sentence.start, sentence.end) for sentence in document.sentences]
        seconds = time.process_time() - began
        right = counted = 0
        for sentence, locator in zip(document.sentences, locators, strict=True):
            said = letters(document.text[sentence.start : sentence.end])
            places = [place for place, text in known.items() if said in text] if len(said) > 30 else []
            if len(places) == 1 and sentence.kind != "heading":
                counted += 1
                right += locator == places[0] or (locator or "").startswith(places[0] + "(")
        share = sum(map(bool, locators)) / len(locators)
        print(f"{path.name}: {share:.1%} of sentences have a locator; {right} of {counted} right; {seconds:.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
