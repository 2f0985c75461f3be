"""Terminal tables, charts and HTML."""
