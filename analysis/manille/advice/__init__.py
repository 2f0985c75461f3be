"""What each choice is worth at one decision."""
