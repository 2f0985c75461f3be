"""Whether a survey's memory grows with its hands."""

import tempfile

from common import SEED, markdown_table, process, write_page

METHOD = "The peak of `manille survey --hands HANDS --deals 2 --threads 1` as a whole process, its summary included."


def peak(hands: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        options = {"--hands": hands, "--deals": 2, "--threads": 1, "--seed": SEED, "--out": folder}
        return f"{process('survey', *(f'{flag}={value}' for flag, value in options.items()))[1]:.0f}"


def main() -> None:
    # Compiling takes more memory than a survey does, so it is got out of the way.
    peak(2)
    table = markdown_table(["hands", "peak MB"], [[f"{hands:,}", peak(hands)] for hands in (10_000, 100_000)])
    write_page("survey_memory", "The memory of a survey", METHOD, table)


if __name__ == "__main__":
    main()
