"""The card table in the browser: play, advice, review and practice, on a local server."""
