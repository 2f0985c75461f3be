"""A store with something of everything, and the address of each kind of page that it leads to."""

import random
import re

from examples import BLUNDER
from pages import parsed

OTHER_DEAL = (
    "hearts coinche;10C 9C 8C 7C 7S 8S 8H KS AC 7H JC KC 10D QD JD 7D AD AH 9D 8D JS AS QH 10S KD JH QS 9S 10H QC 9H KH"
)


def furnished(guest):
    """Plays and uploads through a visitor with an empty store, and returns the pages' addresses by name."""
    pick, found = random.Random(1).choice, {}
    guest.upload("after;played;players", f"{BLUNDER};A, B, C, D", f"{OTHER_DEAL};B, C, D, A", "spades;AS AS;A, B, C, D")
    guest.graded("/review/deals/1")
    found["finale"] = guest.sit_down("/play", left="novice", partner="club", right="club", short="on").address
    guest.until("New match", pick)
    found["summary"] = found["finale"].replace("/play/", "/review/deals/")
    found["own mistake"] = parsed(guest.graded(found["summary"])).select_one(".lesson a")["href"]
    found["own deal"] = found["own mistake"].split("?")[0]
    found["count"] = guest.begin().until("Next deal", pick).address
    found["naming"] = guest.sit_down("/review/deal/2/play-on?step=0").address
    found["doubling"] = guest.sit_down("/review/deal/2/play-on?step=1").address
    found["card"] = guest.sit_down("/review/deal/1/play-on?step=13").address
    found["tutor"] = guest.sit_down("/review/deal/1/play-on?step=32").address
    guest.act(move="Q♥")
    guest.step()
    form = parsed(guest.get("/practice/next?kind=cards").text)
    found["problem"] = re.match(r"/practice/\d+", form.form["action"])[0]
    guest.post(found["problem"], data={"version": 0, "move": form.select("[name=move][data-next]")[-1]["value"]})
    return found | {
        "answer": f"{found['problem']}?attempt=0",
        "lobby": "/",
        "rules": "/rules",
        "advice": "/advice?hand=AQ97.108.K.A&after=spades",
        "kind of hand": "/advice?given=me+spades=6",
        "library": "/review",
        "entry": "/review/enter?after=spades&played=AS+10S+AS",
        "upload": "/review/deals/1",
        "people": "/review/deals/1/people",
        "corrections": "/review/deals/1/correct",
        "deal": "/review/deal/1",
        "wrong card": "/review/deal/1?step=32&hands=closed",
        "wrong call": "/review/deal/2?step=0",
        "progress": "/practice/progress",
        "error": "/nothing",
    }
