"""How the stored quotes and the processor time grow with the length of a list under one lead-in.

python benchmarks/long_list.py [ITEMS ...]
"""

import itertools
import sys
import tempfile
import time

from relkg import Workspace

SYLLABLES = ("zo", "ka", "vu", "mi", "re", "ta", "lo", "ne")


def main(*sizes: str) -> None:
    names = ["".join(parts).title() for parts in itertools.product(SYLLABLES, repeat=5)]
    with tempfile.TemporaryDirectory() as folder, Workspace(f"{folder}/relkg.db") as workspace:
        workspace.extract("Orbit requires Abacus.")  # Loads the models.
        for size in map(int, sizes or (300, 3000)):
            began = time.process_time()
            found = workspace.extract("Orbit requires:\n\n" + "\n".join(f"- {name}" for name in names[:size]))
            seconds, characters = time.process_time() - began, sum(len(each.evidence) for each in found)
            print(
                f"{size:,} items: {len(found):,} assertions; "
                f"{characters / size:,.0f} characters of quote and {1000 * seconds / size:.1f} ms an item"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
