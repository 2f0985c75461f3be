"""What the calls and the cards so far say about each hidden hand."""
