"""What to tell the user about pages that are only pictures."""

from __future__ import annotations

from collections.abc import Iterable

_MAX_RANGES = 20


def unread_pages_note(pages: Iterable[int]) -> str:
    """One sentence naming the pages without text, and the remedy. Empty if there are none."""
    numbers = sorted(set(pages))
    if not numbers:
        return ""
    ranges: list[list[int]] = []
    for number in numbers:
        if ranges and ranges[-1][1] == number - 1:
            ranges[-1][1] = number
        else:
            ranges.append([number, number])
    names = [str(first) if first == last else f"{first}–{last}" for first, last in ranges[:_MAX_RANGES]]
    if more := sum(last - first + 1 for first, last in ranges[_MAX_RANGES:]):
        names.append(f"{more} more")
    listed = f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]
    subject = f"Pages {listed} are scanned images" if len(numbers) > 1 else f"Page {listed} is a scanned image"
    return (
        f"{subject} with no text, and relkg has no built-in OCR yet; "
        "run OCR such as `ocrmypdf --skip-text in.pdf out.pdf` and upload the result."
    )
