"""Reading what people type: cards, calls, facts, scores, players, and whole questions and deals."""
