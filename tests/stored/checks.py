"""Checks that hold for the files of more than one release. `page` and `stored` are the fixtures of those names."""

import io
import json
import re

import pandas as pd

import manille
from pages import CARD

SEATS = ["south", "west", "north", "east"]


def _plain(cell):
    """A cell without what differs between formats: the guard against formulas, suit letters and the kind of number."""
    text = "" if pd.isna(cell) else str(cell).removeprefix("'").removesuffix(".0")
    return re.sub("[♠♥♦♣]", lambda suit: "SHDC"["♠♥♦♣".index(suit[0])], text)


def cells(frame, columns):
    return [[_plain(cell) for cell in row] for row in frame[list(columns)].itertuples(index=False)]


def _cards_of(hand):
    holdings = zip(hand.split("."), "♠♥♦♣", strict=True)
    return {rank + suit for holding, suit in holdings for rank in re.findall("10|[AKQJ987]", holding)}


def holds(whole, part):
    """Whether JSON has all that `part` has. Its objects may have gained keys."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def check_every_deal_opens(page, stored):
    for (number,) in stored("SELECT id FROM collections"):
        assert f"/review/deals/{number}" in page("/review")
        rows = stored("SELECT id, deal FROM deals WHERE collection = ? AND (finished OR seat IS NULL)", number)
        linked = re.findall(r"/review/deal/(\d+)", page(f"/review/deals/{number}"))
        assert set(map(int, linked)) == {deal_id for deal_id, _ in rows}
        for deal_id, text in rows:
            held = set().union(*map(_cards_of, filter(None, json.loads(text)["hands"])))
            assert set(re.findall(CARD, page(f"/review/deal/{deal_id}?step=0"))) >= held


def check_download(page, collection, path):
    """The collection downloads as that file, and so does the file once it is uploaded."""
    written = pd.read_csv(path).drop(columns="format")
    uploaded = re.search(r"/review/deals/(\d+)", page(f"/review/upload?name={path.name}", content=path.read_bytes()))
    for source in (collection, uploaded[1]):
        read = pd.read_csv(io.StringIO(page(f"/review/deals/{source}/download")))
        assert cells(read, written) == cells(written, written)


def check_own_problem_comes_back(page, stored, kind):
    ((right, tried),) = stored("SELECT sum(correct), count(*) FROM attempts")
    shown = page(f"/practice/next?kind={kind}")
    number = re.search(r'action="/practice/(\d+)', shown)[1]
    ((text,),) = stored("SELECT deal FROM problems JOIN deals USING (id) WHERE id = ? AND kind = ?", number, kind)
    assert any(_cards_of(hand) <= set(re.findall(CARD, shown)) for hand in filter(None, json.loads(text)["hands"]))
    assert f"{right} of {tried}" in shown and "your own deals" in shown


def check_match_goes_on(page, stored, number, others):
    """The match waits for the user's move among those `others`, and takes it."""
    ((text, seat),) = stored("SELECT deal, seat FROM deals WHERE collection = ? AND NOT finished", number)
    deal, shown = json.loads(text), page(f"/play/{number}")
    position = manille.Deal(deal["hands"], deal["after"], deal["played"], rules=manille.Rules(**deal["rules"]))
    choices = re.findall(r'name="move" value="([^"]+)"[^>]*data-next', shown)
    assert position.turn == SEATS[seat] and set(choices) == set(position.choices) and others in shown
    assert "{}–{}".format(*deal["score"][:: -1 if seat % 2 else 1]) in shown
    version = re.search(r'name="version" value="(\d+)"', shown)[1]
    assert f'value="{choices[0]}"' not in page(f"/play/{number}", data={"version": version, "move": choices[0]})
