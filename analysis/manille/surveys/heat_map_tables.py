"""Heat maps in words and tables."""

from manille.display.figures import rounded
from manille.display.screen import Grid, Lines, Paragraph
from manille.surveys.heat_maps import HeatMap, HeatMapCell, Topic
from manille.text.language import figure, marked, say, terms

CELL_COLUMNS = ("decision", "topic", "row", "column", "points", "error", "share", "hands")
DECIDERS = {
    "south names": marked("The dealer"),
    "north names": marked("The dealer's partner, after a pass"),
    "west coinches": marked("West, the first defender to speak"),
    "east coinches": marked("East, after West has passed"),
    "namer surcoinches": marked("Whoever named the contract, once coinched"),
    "partner surcoinches": marked("His partner, the last to speak"),
    "namer leads": marked("On lead, having named"),
    "partner leads": marked("On lead, when partner named"),
    "defender leads": marked("On lead, as a defender"),
}
# By topic, and whether the double is a surcoinche.
_SUBJECTS = {
    (Topic.TRUMPS, False): marked("Expected points from naming your longest suit"),
    (Topic.NAMING, False): marked("Points gained by naming your longest suit instead of passing"),
    (Topic.GOING_NO_TRUMP, False): marked("Points gained by no-trump over your best other call"),
    (Topic.DOUBLING, False): marked("Points gained by coinching a suit"),
    (Topic.DOUBLING, True): marked("Points gained by surcoinching a suit"),
    (Topic.DOUBLING_NO_TRUMP, False): marked("Points gained by coinching no-trump"),
    (Topic.DOUBLING_NO_TRUMP, True): marked("Points gained by surcoinching no-trump"),
    (Topic.LEADING_TRUMPS, False): marked("Points gained by leading trumps, over your best other suit"),
    (Topic.LEADING_SIDE_SUIT, False): marked("Points gained by leading a side suit, over your best other suit"),
    (Topic.LEADING_NO_TRUMP, False): marked("Points gained by leading a suit at no-trump, over your best other suit"),
}
READING = marked(
    "A cell is the mean over the hands that come to the decision with those cards. Top tricks are cards in an "
    "unbroken run down from a 10. A cell with fewer than five hands is left empty."
)


def subject(heat_map: HeatMap) -> str:
    """The words for what a heat map's figures are."""
    return say(_SUBJECTS[heat_map.topic, heat_map.decision.endswith("surcoinches")])


def axis_names(heat_map: HeatMap) -> tuple[str, str]:
    """What the rows count, and what the columns do."""
    if heat_map.counts_suits:
        return say("length"), say("top cards")
    return (say("trumps"), say("top trumps")) if heat_map.by_trumps else (say("manilles"), say("top tricks"))


def extent(heat_map: HeatMap) -> tuple[list[int], list[int]]:
    """The rows and the columns that have a cell."""
    return sorted({row for row, _ in heat_map.cells}), sorted({column for _, column in heat_map.cells})


def share_line(heat_map: HeatMap) -> str:
    """The sentence that says on what share of the hands a heat map's figure is a gain."""
    by_suit = heat_map.counts_suits
    return say(
        "Above zero on {share:.1%} of {hands:,} suits." if by_suit else "Above zero on {share:.1%} of {hands:,} hands.",
        share=rounded(heat_map.share_gaining),
        hands=heat_map.hands,
    )


def cell_rows(heat_map: HeatMap) -> list[dict[str, object]]:
    rows = (
        (heat_map.decision, heat_map.topic.value, row, heat_map.column_name(column), *points, share, hands)
        for (row, column), (points, share, hands) in heat_map.cells.items()
    )
    return [dict(zip(CELL_COLUMNS, row, strict=True)) for row in rows]


def cell_texts(cell: HeatMapCell) -> tuple[str, str]:
    """A cell's points, and their ± without its sign."""
    points, _, error = figure("{:+z.1f}", rounded(cell.points)).partition(" ± ")
    return points, error


def _grid(heat_map: HeatMap) -> Grid:
    """A heat map as a table of text, on its side, since eight columns with intervals would not fit a terminal."""
    (rows, columns), (of_rows, of_columns) = extent(heat_map), axis_names(heat_map)

    def text(row: int, column: int) -> str:
        cell = heat_map.cells.get((row, column))
        return "±".join(cell_texts(cell)) if cell else ""

    headings = [of_columns, *(f"{of_rows} {row}" if row == rows[0] else str(row) for row in rows)]
    return Grid(headings, [[terms(heat_map.column_name(col)), *(text(row, col) for row in rows)] for col in columns])


def heat_map_paragraph(heat_map: HeatMap) -> Paragraph:
    heading = Lines([say(DECIDERS[heat_map.decision])], "bold"), Lines([f"{subject(heat_map)}. {share_line(heat_map)}"])
    return [*heading, _grid(heat_map)] if heat_map.cells else heading
