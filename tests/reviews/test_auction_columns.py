"""Tables of deals that give the contract, the namer and the doubles in columns of their own."""

import pandas as pd
import pytest

import manille
from manille.deals.table import table_csv
from manille.reviews.sources import read_source
from manille.web.store import Store

PLAY = (
    "QD 8D 10D JC / 9C QS 10C 7C / 7H JH JD AH / QC KS AD 8C / 8H 9H 7D 10H / KC 7S KD AC / KH QH AS 8S / 10S 9S 9D JS"
)
BY_WEST, BY_EAST = "diamonds coinche pass pass", "diamonds pass coinche pass pass"
NAMES = "Anne, Bruno, Chloé, X"


def frame(headings, cells):
    return pd.DataFrame([[*cells.split(";"), PLAY]], columns=[*headings.split(";"), "plis"])


def row_of(table):
    (row,) = read_source(table, manille.Rules(), "en").rows.values()
    return row


@pytest.mark.parametrize(
    ("headings", "cells", "auctions"),
    [
        *(
            ("atout;coinche", f"carreau;{mark}", [BY_WEST, BY_EAST])
            for mark in ("oui", "x", "O", "1.0", "contré", "eux")
        ),
        *(("atout;coinche", f"carreau;{mark}", ["diamonds pass pass"]) for mark in ("non", "", "-", "N", "0")),
        ("trump;Doubled by", "diamonds;W", [BY_WEST]),
        ("troef;Wie heeft geklopt?", "ruiten;Oost", [BY_EAST]),
        ("atout;contré;joueurs", f"carreau;x;{NAMES}", [BY_EAST]),
        ("preneur;atout", "Nord;carreau", ["pass diamonds pass pass"]),
        ("Qui a pris;enchères;joueurs", f"chloe;carreau;{NAMES}", ["pass diamonds pass pass"]),
        ("preneur;atout;donneur", "Sud;carreau;Anne", ["diamonds pass pass"]),
        ("troef;kloppen;tegenkloppen", "ruiten;west;noord", ["diamonds coinche pass surcoinche"]),
        (
            "atout;coinche;surcoinche",
            "♦;ouest;oui",
            ["diamonds coinche surcoinche", "diamonds coinche pass surcoinche"],
        ),
        ("atout;surcoinche", "♦;sud", ["diamonds coinche surcoinche", "diamonds pass coinche surcoinche"]),
        ("after;atout;coinche;preneur", "diamonds pass coinche;♦;oui;sud", [BY_EAST]),
    ],
)
def test_the_columns_give_every_auction_that_fits_them(headings, cells, auctions):
    deal = row_of(frame(headings, cells)).deal
    assert list(map(str, [deal.auction, *deal.other_auctions])) == auctions


@pytest.mark.parametrize(
    ("headings", "cells", "cause"),
    [
        ("after;coinche", "diamonds coinche;non", "No auction fits"),
        ("after;coinche", "diamonds coinche;east", "No auction fits"),
        ("after;preneur", "pass diamonds;south", "No auction fits"),
        ("after;atout", "diamonds;pique", "No auction fits"),
        ("after;or_after", "diamonds;diamonds coinche", "No auction fits"),
        ("atout;coinche;surcoinche", "carreau;non;oui", "No auction fits"),
        ("atout;coinche;surcoinche", "carreau;O;N", "North or no"),
        ("atout;coinche", "carreau;Nord", "North cannot stand under coinche"),
        ("atout;preneur", "carreau;Ouest", "West cannot stand under namer"),
        ("atout;donneur;joueurs", f"carreau;Bruno;{NAMES}", "West cannot stand under dealer"),
        ("atout;coinche", "carreau;Bruno", "neither a seat nor"),
        ("atout;joueurs", "carreau;Anne, Bruno", "four different names"),
        ("atout;score", "carreau;62", "two numbers"),
        ("atout;given", "carreau;north has AS", "for a table of calls"),
    ],
)
def test_a_row_that_cannot_be_true_or_understood_is_refused(headings, cells, cause):
    assert cause in row_of(frame(headings, cells))


@pytest.mark.parametrize(
    ("heading", "cell"),
    [("fois deux", "oui"), ("qui", "Nord"), ("avant", "62-91"), ("score nous", "62"), ("dit", "contre"), ("fin", "AS")],
)
def test_an_unknown_column_that_could_matter_is_refused_unless_it_is_a_note(heading, cell):
    with pytest.raises(manille.ManilleError, match=f"The column '{heading}' could change"):
        row_of(frame(f"atout;{heading}", f"carreau;{cell}"))
    assert row_of(frame(f"atout;note: {heading}", f"carreau;{cell}")).deal == manille.Deal(None, "diamonds", PLAY).state


def costs(deals):
    table = manille.review(deals, precision=1, threads=1).table.fillna({"trick": 0})
    return table.set_index(["trick", "seat"])


@pytest.mark.slow
def test_an_unknown_doubler_is_not_graded_and_the_others_get_the_benefit_of_the_doubt():
    found = costs(marked := frame("atout;coinche", "carreau;oui"))
    west, east = (costs(manille.Deal(None, after, PLAY)) for after in (BY_WEST, BY_EAST))
    assert list(found.loc[0].index) == ["south", "south", "north"] and len(found) == len(west) - 1
    wrong_in_both = set(west.index[west.grade != "good"]) & set(east.index[east.grade != "good"])
    assert set(found.index[found.grade != "good"]) == wrong_in_both - {(0, "west")} != set()
    assert found.loc[0].cost["north"] == min(west.loc[0].cost["north"], east.loc[0].cost["north"]) > 20
    assert "not known who doubled" in str(manille.review(marked, precision=9))


def test_an_unknown_doubler_teaches_nothing_of_how_he_doubles():
    marked, named = (frame("atout;coinche", f"carreau;{cell}") for cell in ("oui", "ouest"))
    assert manille.fit_players(marked)["west"].doubling == 0 < manille.fit_players(named)["west"].doubling


def test_the_doubt_survives_a_download_and_the_store(tmp_path):
    record = row_of(frame("atout;coinche", "carreau;xx"))
    (path := tmp_path / "kept.csv").write_bytes(table_csv([record]))
    store = Store(tmp_path)
    kept = store.deal(store.add_deal(None, record))
    store.close()
    assert len(record.deal.other_auctions) == 3 and row_of(path) == record and kept.deal == record.deal


@pytest.mark.parametrize("name", ["duel.csv", "duel.parquet"])
def test_a_duels_table_reads_as_both_its_plays_from_a_file_too(tmp_path, name):
    table = manille.duel("club", "novice,doubling=40", deals=4, bidding="fitted").table
    (table.to_csv if name.endswith("csv") else table.to_parquet)(tmp_path / name)
    rows = read_source(tmp_path / name, manille.Rules(), "en").rows
    plays = [
        manille.Deal(None, after, played).state
        for row in table.itertuples()
        for after, played in ((row.after, row.played_first), (row.after_second, row.played_second))
    ]
    assert [row.deal for row in rows.values()] == plays and (table.after != table.after_second).any()
    assert rows == read_source(table, manille.Rules(), "en").rows
