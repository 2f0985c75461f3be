"""Pieces of HTML. Styles are inline and inherit the theme's colours, so they also serve in Jupyter."""

import re
from collections.abc import Sequence
from html import escape

from manille.display.words import Grid, hand_text, how_it_ended, seat_name, tricks_grid, what_was_played, what_was_said
from manille.game.cards import EAST, NORTH, SEATS, SOUTH, SYMBOLS, WEST, cards_in, suit_of
from manille.game.deal import DealState
from manille.text.language import say, terms

_RED = "#c8321e"
WARNING = "color:#9a5400"
_CARD = (
    "display:inline-block;width:2.1em;padding:.35em 0;margin:0 .2em .2em 0;text-align:center;line-height:1.25;"
    "font-size:1.2em;font-weight:600;background:#fff;color:#1a1a1a;border:1px solid #aaa;border-radius:.3em"
)
_CELL = "padding:.25em .7em;white-space:nowrap"


def text_html(words: str) -> str:
    return re.sub("[♥♦]", rf'<span style="color:{_RED}">\g<0></span>', escape(words).replace("± ", "±\xa0"))


def _cell(words: str) -> str:
    """On a phone a cell may break before its interval, but not within it or after a suit's symbol."""
    return text_html(re.sub("(?<=[♠♥♦♣]) ", "\xa0", words))


def hand_html(hand: int) -> str:
    faces = []
    for card in cards_in(hand):
        symbol = SYMBOLS[suit_of(card)]
        colour = f";color:{_RED}" if symbol in "♥♦" else ""
        faces.append(f'<span style="{_CARD}{colour}">{terms(card.rank)}<br>{symbol}</span>')
    return f'<div role="img" aria-label="{hand_text(hand)}">{"".join(faces)}</div>'


def _row(cells: list[str], tag: str, style: str = "") -> str:
    aligned = (
        f'<{tag} style="{_CELL};text-align:{"right" if place else "left"}">{_cell(cell)}</{tag}>'
        for place, cell in enumerate(cells)
    )
    return f'<tr style="{style}">{"".join(aligned)}</tr>'


def grid_html(grid: Grid, bold_rows: int = 0) -> str:
    body = "".join(
        _row(row, "td", "font-weight:600" if place < bold_rows else "") for place, row in enumerate(grid.rows)
    )
    return (
        '<div style="overflow-x:auto" tabindex="0"><table style="border-collapse:collapse;margin:0;table-layout:auto">'
        f"<thead>{_row(grid.headings, 'th', 'border-bottom:1px solid #888')}</thead><tbody>{body}</tbody></table></div>"
    )


def paragraph_html(lines: list[str], style: str = "") -> str:
    return f'<p style="margin:.6em 0;{style}">{"<br>".join(map(text_html, lines))}</p>' if lines else ""


def hands_html(hands: Sequence[int], names: Sequence[str]) -> str:
    """The four hands round a table, with South at the bottom."""
    places = {NORTH: "1/2", WEST: "2/1", EAST: "2/3", SOUTH: "3/2"}
    cells = []
    for seat, place in places.items():
        suits = hand_text(hands[seat]).split("  ") if hands[seat] else ["?"]
        lines = "<br>".join([f"<b>{escape(names[seat])}</b>", *map(_cell, suits)])
        cells.append(f'<div style="grid-area:{place};overflow-wrap:anywhere">{lines}</div>')
    style = "display:grid;grid-template-columns:repeat(3,minmax(0,7.5em));gap:0 .4em;line-height:1.3"
    return f'<div style="{style}">{"".join(cells)}</div>'


def deal_html(deal: DealState) -> str:
    lines = [what_was_said(deal.auction, None)]
    if deal.history and deal.history.trick:
        lines.append(what_was_played(deal.history)[-1])
    lines.append(how_it_ended(deal) if deal.turn is None else say("{seat} is on turn.", seat=seat_name(deal.turn)))
    hands = hands_html(deal.hands, [seat_name(seat) for seat in range(len(SEATS))])
    parts = hands + (grid_html(tricks_grid(deal)) if deal.tricks else "")
    return f'<div><div style="display:flex;flex-wrap:wrap;gap:1em 2em">{parts}</div>{paragraph_html(lines)}</div>'
