"""The strategy report: surveys of every kind of decision, their heat maps and crib sheet, and the presets compared.

The surveys go into a temporary folder, unless one is given to keep them in, or to go on from.
"""

import sys
import tempfile
from pathlib import Path

from common import SEED, in_processes

import manille

# 20,000 hands for each kind of decision, shared among its auctions roughly as they come up.
HANDS = {"pass": 20_000, "": 20_000}
for namer, defenders, surcoinchers in (("pass hearts", 12_000, 7_000), ("hearts", 8_000, 3_000)):
    HANDS |= {namer: defenders, f"{namer} pass": defenders}
    for coinche in ("coinche", "pass coinche"):
        HANDS |= {f"{namer} {coinche}": surcoinchers, f"{namer} {coinche} pass": surcoinchers}
# No-trump is rare, and hardly ever coinched.
HANDS |= {"no-trump": 1000, "no-trump pass": 1000, "no-trump coinche": 200, "no-trump coinche pass": 200}


def run_survey(piece: tuple[Path, int, str]) -> None:
    folder, number, after = piece
    manille.survey(after, folder / (after or "dealer"), hands=HANDS[after], seed=SEED + number, threads=1)


def main(folder: Path) -> None:
    in_processes(run_survey, [(folder, *numbered) for numbered in enumerate(HANDS)], "Surveys")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
