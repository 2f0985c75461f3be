"""What a seat believes about the hidden hands, from the calls and the cards, and how layouts are drawn by that."""
