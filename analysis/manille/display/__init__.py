"""What the features share to show a result: words, the terminal, HTML, the style of charts and progress."""
