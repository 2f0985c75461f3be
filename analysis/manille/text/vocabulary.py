"""The words that players type, in English, French and Dutch. Each table maps a folded word to its English name."""


def _meanings(spellings: dict[str, str]) -> dict[str, str]:
    """Turn each English name's spellings into a table from every spelling, and the name itself, to the name."""
    return {word: name for name, words in spellings.items() for word in (name, *words.split())}


SUIT_WORDS = _meanings(
    {
        "spades": "♠ ♤ spade piques pique schoppen schuppen pijkens pijken",
        "hearts": "♥ ♡ ❤ heart coeurs coeur harten hartens",
        "diamonds": "♦ ♢ diamond carreaux carreau ruiten koeken koekens",
        "clubs": "♣ ♧ club trefles trefle klaveren klavers klaver",
    }
)
RANK_WORDS = _meanings(
    {
        "7": "seven sept zeven",
        "8": "eight huit acht",
        "9": "nine neuf negen",
        "j": "jack valet boer zot",
        "q": "queen dame vrouw",
        "k": "king roi heer koning",
        "a": "ace as aas manillon",
        "10": "ten dix tien manille",
    }
)
# These four are patterns. The first matches the start of a call of two words, which is looked up as one word.
FIRST_WORD_OF_CALL = r"\b(no|sans|zonder|geen|sur|re|en|ga|(?:tegen|mee)(?=\W+(?:klop|gaan|ge)))[\s_‐–-]+"
FIRST_PERSON = r"\b(?:i|je|ik)\s+(?=\w)"
TRUMP_WORD = "(?:trumps?|atouts?|troef)"
TRICK_WORD = "(?:trick|pli|levee|slag)"
CALL_WORDS = SUIT_WORDS | _meanings(
    {
        "no-trump": "notrump notrumps nt sansatout sansatouts sa envoiture zondertroef geentroef zt",
        "pass": "passes passed passe passer enface parole pas passen gepast",
        "coinche": "coinches coinched double doubles doubled coinchee coincher contre contree contrer "
        "meegaan meegegaan gamee kloppen klop klopt geklopt dubbel gedubbeld",
        "surcoinche": "surcoinches surcoinched redouble redoubles redoubled surcoinchee surcoincher surcontre "
        "surcontree surcontrer recoinche recoinchee recontre tegengaan tegengegaan gategen tegenkloppen tegenklop "
        "tegengeklopt",
    }
)
SEAT_WORDS = _meanings({"south": "sud zuid", "west": "ouest", "north": "nord noord", "east": "est oost"})
NEIGHBOUR_WORDS = _meanings(
    {"me": "moi ik mij", "left": "gauche links", "partner": "partenaire maat", "right": "droite rechts"}
)
# What a fact can count in a hand, besides a suit.
COUNT_WORDS = _meanings(
    {
        "trumps": "trump atouts atout troeven troef",
        "points": "punten",
        "manilles": "manillen",
        "shape": "distribution repartition verdeling",
    }
)
# Patterns for the other words of a fact.
HAS_WORD, OR_WORD = "has|have|a|ai|avons|ont|heeft|heb|hebben", "or|ou"
LACKS_WORD = "lacks?|n['’](?:ai?|avons|ont) pas|mist?|missen"
SIDE_WORDS = _meanings(
    {
        "us": "we nous wij",
        "them": "they opponents eux ils adversaires zij",
        "others": "autres anderen",
        "declarers": "preneurs troefmakers north-south ns",
        "defenders": "defense defenseurs verdedigers east-west ew",
    }
)
# What a comparison can vary.
VARIED_WORDS = _meanings(
    {
        "hand": "hands main",
        "after": "calls apres na",
        "rules": "regles regels",
        "score": "scores stand",
        "players": "player joueurs spelers",
        "given": "sachant gegeven",
        "card": "carte kaart",
    }
)
STYLE_WORDS = _meanings(
    {
        "optimal": "optimale optimaal",
        "points": "punten",
        "timid": "prudent prudente prudents timide voorzichtig",
        "bold": "audacieux audacieuse hardi gedurfd",
        "naive": "naif naief",
    }
)
MODEL_WORDS = _meanings(
    {
        "random": "hasard aleatoire willekeurig",
        "novice": "debutant debutante beginner",
        "open": "ouvert",
    }
)

# What a cell of a table may hold for yes and no, and for a seat. An O is oui, and in any case no seat: ouest or oost?
MARK_WORDS = _meanings(
    {"yes": "y true 1 x ✓ ✔ √ v oui o vrai ja j waar", "no": "n false 0 - – — / non faux nee neen onwaar"}
)
SEAT_LETTERS = {"s": "south", "z": "south", "w": "west", "n": "north", "e": "east"}

# The columns of a table of calls or of deals. Their headings keep their accents here.
HEADING_WORDS = SEAT_WORDS | _meanings(
    {
        "hand": "main hands mains handen",
        "after": "après auction bidding calls enchères annonces bieding biedingen biedverloop na",
        "or_after": "",
        "call": "annonce bid enchère bod",
        "contract": "trump trumps contrat atout troef",
        "namer": "named declarer maker taker bidder preneur preneuse pris déclarant annonceur demandeur "
        "troefmaker troefkiezer kiezer gekozen gemaakt nemer bieder leider",
        "coinche": "coinched coinches coinché coinchée coincheur contré contrée contreur doublé doubled doubler "
        "kloppen klop klopt klopper geklopt meegaan meegegaan mee dubbel gedubbeld",
        "surcoinche": "surcoinched surcoinches surcoinché surcoinchée surcoincheur surcontré surcontrée recoinché "
        "redoublé redoubled redoubler tegengaan tegengegaan tegenkloppen tegenklop tegengeklopt",
        "seat": "siège zitplaats",
        "dealer": "donneur donneuse deler gever",
        "score": "scores marque stand",
        "manches": "",
        "played": "play cards tricks jouées jeu cartes plis levées cartesjouées cardsplayed gespeeld kaarten slagen",
        "players": "joueurs joueuses spelers",
        "given": "facts sachant faits gegeven feiten",
        "points": "punten",
        "result": "résultat resultaat uitslag",
        "carried": "report overgedragen",
        "rules": "règles règlement regels spelregels",
        "format": "",
        "note": "comment comments remark remarks commentaire commentaires remarque remarques opmerking opmerkingen "
        "commentaar notitie date day time jour heure datum dag tijd uur deal row donne spel table tafel manche "
        "lead entame uitkomst winner won gagnant gagné winnaar gewonnen capot "
        "player name joueur joueuse nom speler naam",
    }
)
# Patterns. The first is what stands round a heading's word in `doubled by` or `qui a pris`, without the spaces.
WHO_HEADING = "^(?:who|quia|qui|wieheeft|wie)|(?<=...)(?:by|par|door)$"
# The second finds a heading that isn't known, but speaks of the auction or the score: `score nous`.
WEIGHTY_HEADING = r"coinch|klop|doubl(?!et|on)|preneur|^(?:score|marque|stand)(?![a-z])"
