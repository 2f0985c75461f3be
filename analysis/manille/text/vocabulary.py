"""The words that players type, in English, French and Dutch. Each table maps a folded word to its English name."""


def _meanings(spellings: dict[str, str]) -> dict[str, str]:
    return {word: name for name, words in spellings.items() for word in (name, *words.split())}


SUIT_WORDS = _meanings(
    {
        "spades": "♠ ♤ spade piques pique schoppen schuppen pijkens pijken",
        "hearts": "♥ ♡ ❤ heart coeurs coeur harten hartens",
        "diamonds": "♦ ♢ diamond carreaux carreau ruiten koeken koekens",
        "clubs": "♣ ♧ club trefles trefle klaveren klavers",
    }
)
# A call of two words is looked up as one, once this has joined them.
FIRST_WORDS_OF_CALLS = r"\b(no|sans|zonder|sur|re|en)[\s_‐–-]+"
CALL_WORDS = SUIT_WORDS | _meanings(
    {
        "no-trump": "notrump notrumps nt sansatout sansatouts sa envoiture zondertroef",
        "pass": "passe enface pas",
        "coinche": "coinchee contre contree double meegaan kloppen",
        "surcoinche": "surcoinchee surcontre recoinche redouble tegengaan",
    }
)
SEAT_WORDS = _meanings({"south": "sud zuid", "west": "ouest", "north": "nord noord", "east": "est oost"})
NEIGHBOUR_WORDS = _meanings({"left": "gauche links", "partner": "partenaire maat", "right": "droite rechts"})
SIDE_WORDS = _meanings(
    {
        "us": "nous wij",
        "them": "opponents eux adversaires zij",
        "others": "autres anderen",
        "declarers": "preneurs north-south ns",
        "defenders": "defense east-west ew",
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

# The columns of a table of calls or of deals.
HEADING_WORDS = SEAT_WORDS | _meanings(
    {
        "hand": "main hands mains handen",
        "after": "après auction bidding calls enchères annonces bieding biedingen biedverloop na",
        "call": "annonce bid enchère bod",
        "score": "marque stand",
        "played": "play cards tricks jouées jeu cartes plis levées cartesjouées cardsplayed gespeeld kaarten slagen",
        "players": "joueurs joueuses spelers",
        "points": "punten",
        "result": "résultat resultaat uitslag",
        "manches": "",
        "carried": "report overgedragen",
        "rules": "règles regels",
        "format": "",
    }
)
