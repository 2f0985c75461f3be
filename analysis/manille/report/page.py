"""One decision, explained on one self-contained HTML page."""

import base64
import io
from collections.abc import Mapping, Sequence
from html import escape

from matplotlib.axes import Axes

from manille.game.cards import SEATS
from manille.game.question import Question
from manille.report import wording
from manille.report.explanation import flip_row, replay_story, trick_rows
from manille.report.notebook import analysis_html, grid_html, paragraph_html
from manille.study.explanation import Replay
from manille.study.findings import Findings
from manille.study.flips import Flip

_FLIPS_SHOWN = 10
_STYLE = """
body { max-width: 46rem; margin: 0 auto; padding: 1rem; font: 16px/1.45 system-ui, sans-serif; color: #222; }
h1 { font-size: 1.5rem; } h2 { font-size: 1.2rem; margin: 2rem 0 .5rem; } h3 { font-size: 1rem; margin: 1.4rem 0 0; }
table { font-variant-numeric: tabular-nums; }
figure { margin: 1.2rem 0; } img { width: 100%; }
@media (max-width: 30rem) { body { font-size: 14px; } td, th { font-size: 11px; padding-inline: .3em !important; } }
"""


def _figure(ax: Axes) -> str:
    image, figure = io.BytesIO(), ax.get_figure(root=True)
    assert figure is not None
    figure.savefig(image, format="svg", metadata={"Date": None})
    source = f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"
    return f'<figure><img src="{source}" alt="{escape(ax.get_title("left"))}"></figure>'


def _flips(flips: Sequence[Flip], findings: Findings) -> str:
    best = findings.options[0]
    if not flips:
        return paragraph_html([f"No change of one card clearly beats {best.choice}."])
    style = "{:.2f} ± {:.2f}" if best.manche is None else "{:.2%} ± {:.2%}"
    rows = [
        [f"{take} instead of {give}", wording.label(call), style.format(*gain)]
        for give, take, call, *gain in map(flip_row, flips)
    ]
    some = f" These are the {_FLIPS_SHOWN} smallest." if len(rows) > _FLIPS_SHOWN else ""
    opening = paragraph_html([f"Changes of one card that would flip the verdict: {len(rows)}.{some}"])
    return opening + grid_html(wording.Grid(["holding", "best call", f"gain over {best.choice}"], rows[:_FLIPS_SHOWN]))


def _replay(name: str, replay: Replay, question: Question) -> str:
    def cell(trick: Mapping[str, object], seat: str) -> str:
        return f"{'▸' * (trick['leader'] == seat)}{trick[seat]}"

    rows = [
        [
            str(trick["trick"]),
            *(cell(trick, seat) for seat in SEATS),
            str(trick["winner"]).title(),
            str(trick["points"]),
        ]
        for trick in trick_rows(replay)
    ]
    grid = wording.Grid(["trick", *map(str.title, SEATS), "won by", "points"], rows)
    return f"<h3>A {name} deal</h3>{paragraph_html([replay_story(replay, question)])}{grid_html(grid)}"


def page_html(
    findings: Findings, charts: Sequence[Axes], flips: Sequence[Flip] | None, replays: Mapping[str, Replay], method: str
) -> str:
    title = f"Manille: {wording.hand_text(findings.question.hand)}"
    parts = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(title)}</title><style>{_STYLE}</style></head><body>",
        f"<h1>Which {'card' if findings.question.history else 'call'}?</h1>",
        analysis_html(findings),
        "<h2>In charts</h2>",
        *map(_figure, charts),
        *([] if flips is None else ["<h2>What if</h2>", _flips(flips, findings)]),
        f"<h2>Three deals after {escape(findings.options[0].choice)}</h2>",
        paragraph_html(["A column is one player's hand, and ▸ marks the lead."]),
        *(_replay(name, replay, findings.question) for name, replay in replays.items()),
        paragraph_html([method], "font-size:.85em;opacity:.7;margin-top:2rem"),
        "</body></html>",
    ]
    return "\n".join(parts) + "\n"
