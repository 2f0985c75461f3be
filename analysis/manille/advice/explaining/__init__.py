"""Why a verdict is what it is: its reasons, its second opinion, and the charts and replays of its report."""
