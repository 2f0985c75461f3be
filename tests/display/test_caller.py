import functools
import threading

import pandas as pd
import pytest

import manille
from manille.display.caller import public
from manille.text.notices import notify

H = "AQ97.108.K.A"
CALLS = pd.DataFrame({"hand": [H] * 40, "call": "pass"})
LONG = {
    "analyse": lambda folder, **watch: manille.analyse(H, "hearts", precision=0.3, **watch),
    "analyse_play": lambda folder, **watch: manille.analyse_play(H, "hearts", deals=40_000, **watch),
    "play_matches": lambda folder, **watch: manille.play_matches(
        "bold", matches=17_000, threads=1, rules="manillen", **watch
    ),
    "survey": lambda folder, **watch: manille.survey("hearts", folder, hands=40, deals=20, **watch),
    "analyse_many": lambda folder, **watch: manille.analyse_many(CALLS, deals=20, threads=2, **watch),
    "bidding_cost": lambda folder, **watch: manille.bidding_cost("bold", deals=9000, **watch),
    "sample": lambda folder, **watch: manille.sample(H, deals=40_000, **watch),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", LONG)
def test_progress_rises_to_one_and_nothing_is_printed(name, tmp_path, capsys):
    shares = []
    LONG[name](tmp_path, progress=shares.append)
    assert 0 < shares[0] < shares[-1] == 1 and shares == sorted(shares)
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("name", LONG)
def test_stop_acts_as_ctrl_c(name, tmp_path):
    stop = threading.Event()
    run = functools.partial(LONG[name], tmp_path, progress=lambda share: stop.set(), stop=stop)
    if name in ("bidding_cost", "sample"):
        with pytest.raises(KeyboardInterrupt):
            run()
    elif name == "analyse_many":
        assert run().problem.notna().tolist() == [False] * 8 + [True] * 32
    else:
        assert not run().complete


def test_a_stop_that_came_first_still_leaves_a_partial_result():
    (stop := threading.Event()).set()
    assert not manille.analyse(H, "hearts", stop=stop).complete


def test_with_progress_not_even_a_notice_is_printed(capsys):
    speaks = public(lambda progress=None: notify("A notice."))
    speaks(progress=[].append)
    assert capsys.readouterr() == ("", "")
    speaks()
    assert "A notice." in capsys.readouterr().err


@pytest.mark.parametrize("watch", [{"progress": True}, {"stop": True}])
def test_a_watcher_of_the_wrong_kind(watch):
    with pytest.raises(manille.ManilleError, match="takes a"):
        manille.analyse(H, **watch)
