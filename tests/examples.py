"""Deals that many tests use."""

AFTER = "pass diamonds pass coinche pass pass"
# At step 32 North is to play to trick 7, with K♦, a trump, and Q♥. The heart throws the trick away.
PLAYED = "10♠ 7♠ 9♠ 7♦ 10♥ A♥ J♥ 8♥ 10♣ 9♣ 7♣ 9♦ 8♠ 10♦ K♠ J♠ 7♥ 8♦ K♥ 9♥ A♦ J♦ Q♦ 8♣ J♣ Q♠ Q♥ A♣ K♣ Q♣ A♠ K♦"
IN_LETTERS = PLAYED.translate(str.maketrans("♠♥♦♣", "SHDC"))
# The same deal as a row under the headings `after;played`, typed as a person would.
BLUNDER = f"pass diamonds pass coinche;{IN_LETTERS}"
