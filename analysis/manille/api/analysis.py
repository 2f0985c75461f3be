"""The result of an analysis."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from manille.study.findings import Findings


class Analysis:
    """What each choice is worth. It prints as the command line's screen, and draws itself in Jupyter."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings

    @property
    def best(self) -> str:
        """The choice in the table's first row."""
        return self._findings.options[0].choice

    @property
    def table(self) -> pd.DataFrame:
        """A row for each choice, best first."""
        import pandas as pd

        from manille.report.records import option_rows

        return pd.DataFrame(option_rows(self._findings)).set_index("choice")

    @property
    def deals(self) -> int:
        """The number of layouts played."""
        return self._findings.deals

    @property
    def effective_deals(self) -> float:
        """(Σw)²/Σw² over the layouts' weights."""
        return self._findings.effective_deals

    @property
    def layouts(self) -> int:
        """Exactly how many layouts of the hidden cards the rules and the given facts allow."""
        return self._findings.layouts

    @property
    def complete(self) -> bool:
        """False if an interrupt cut the run short."""
        return self._findings.complete

    def plot(self, ax: Axes | None = None) -> Axes:
        """Chart the choices with their intervals."""
        from manille.report.charts import plot_choices

        return plot_choices(self._findings, ax)

    def __repr__(self) -> str:
        from rich.console import Console

        from manille.report.screens import show_analysis

        text = io.StringIO()
        show_analysis(self._findings, Console(file=text, width=100, color_system=None, force_jupyter=False))
        return "\n".join(line.rstrip() for line in text.getvalue().splitlines())

    def _repr_html_(self) -> str:
        from manille.report.notebook import analysis_html

        return analysis_html(self._findings)
