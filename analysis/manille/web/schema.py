"""The store's tables, as the steps that lead from an empty file through each format to today's."""

_FORMAT_1 = """
-- A match, an uploaded table, or a deal entered by hand.
CREATE TABLE IF NOT EXISTS collections (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, title TEXT NOT NULL,
    created TEXT NOT NULL DEFAULT (datetime('now', 'localtime')));
-- `deal` is JSON, in the words of `manille.Deal`. `seat` is the user's, if he had one. A problem has no collection.
CREATE TABLE IF NOT EXISTS deals (
    id INTEGER PRIMARY KEY AUTOINCREMENT, collection INTEGER REFERENCES collections ON DELETE CASCADE,
    deal TEXT NOT NULL, players TEXT, seat INTEGER, finished INTEGER NOT NULL);
CREATE INDEX IF NOT EXISTS deals_by_collection ON deals (collection);
-- A match's deal is the last of its collection. `version` counts its changes.
CREATE TABLE IF NOT EXISTS matches (
    id INTEGER PRIMARY KEY REFERENCES collections ON DELETE CASCADE, level TEXT NOT NULL, tutor INTEGER NOT NULL,
    version INTEGER NOT NULL DEFAULT 0, phase TEXT NOT NULL);
-- What each of the user's decisions cost at his first try. Only format 1 wrote to it.
CREATE TABLE IF NOT EXISTS costs (
    deal INTEGER REFERENCES deals ON DELETE CASCADE, step INTEGER, kind TEXT NOT NULL, points REAL NOT NULL,
    PRIMARY KEY (deal, step));
CREATE TABLE IF NOT EXISTS problems (id INTEGER PRIMARY KEY REFERENCES deals, kind TEXT NOT NULL, own INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS attempts (
    id INTEGER PRIMARY KEY, problem INTEGER NOT NULL REFERENCES problems, number INTEGER NOT NULL,
    choice TEXT NOT NULL, correct INTEGER NOT NULL, UNIQUE (problem, number));
"""
_FORMAT_2 = """
-- `me` is the player or seat that the user says he was. `notices` is a JSON list of what an upload was told.
ALTER TABLE collections ADD COLUMN name TEXT;
ALTER TABLE collections ADD COLUMN me TEXT;
ALTER TABLE collections ADD COLUMN notices TEXT;
-- `number` counts an upload's refused rows too. `first_step` is how many moves were made before the user took over.
ALTER TABLE deals ADD COLUMN number INTEGER;
ALTER TABLE deals ADD COLUMN first_step INTEGER NOT NULL DEFAULT 0;
UPDATE deals SET first_step = coalesce((SELECT min(step) FROM costs WHERE costs.deal = deals.id), 0)
    WHERE collection IN (SELECT id FROM collections WHERE kind = 'position');
ALTER TABLE problems ADD COLUMN theme TEXT;
-- A `line` is all the moves that lead to a position, so that nothing is mixed up after a take-back.
-- A grade is that of its line's last move. `tried` says that the user made it at the table.
CREATE TABLE grades (
    deal INTEGER REFERENCES deals ON DELETE CASCADE, line TEXT, seat INTEGER NOT NULL, kind TEXT NOT NULL,
    grade TEXT NOT NULL, tried INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (deal, line));
-- The positions in which the user asked for a hint.
CREATE TABLE hints (deal INTEGER REFERENCES deals ON DELETE CASCADE, line TEXT, PRIMARY KEY (deal, line));
-- A deal whose choices are all graded, with its par and each card's hindsight as JSON.
CREATE TABLE reviews (deal INTEGER PRIMARY KEY REFERENCES deals ON DELETE CASCADE, par TEXT, hindsight TEXT NOT NULL);
-- The values of all the choices beside a line's last move, as a saved analysis.
CREATE TABLE answers (deal INTEGER REFERENCES deals ON DELETE CASCADE, line TEXT, saved TEXT, PRIMARY KEY (deal, line));
-- The people who were learned from an upload. A player is JSON, in the words of a file of players.
CREATE TABLE people (
    id INTEGER PRIMARY KEY AUTOINCREMENT, collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    name TEXT NOT NULL, player TEXT NOT NULL, UNIQUE (collection, name));
-- The other three at a match, from the user's left, as a JSON list of [choice, player]. Else all are of its level.
ALTER TABLE matches ADD COLUMN others TEXT;
"""
_FORMAT_3 = """
-- `judge` is the digest of the models that gave a verdict. Those of earlier formats have none.
ALTER TABLE grades ADD COLUMN judge TEXT;
ALTER TABLE reviews ADD COLUMN judge TEXT;
ALTER TABLE answers ADD COLUMN judge TEXT;
ALTER TABLE attempts ADD COLUMN judge TEXT;
ALTER TABLE problems ADD COLUMN judge TEXT;
-- Its judge sees no problem in it, so it isn't set. Its attempts still count.
ALTER TABLE problems ADD COLUMN withdrawn INTEGER NOT NULL DEFAULT 0;
"""
_FORMAT_4 = """
-- The mark of the form that a deal was first saved from. Saving from there again changes this deal, and adds none.
ALTER TABLE deals ADD COLUMN saved_as TEXT;
CREATE UNIQUE INDEX deals_by_form ON deals (saved_as);
-- A row of an upload that could not be read, until it is mended. `fields` is the query of the form that mends it.
CREATE TABLE refused_rows (
    id INTEGER PRIMARY KEY AUTOINCREMENT, collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    number INTEGER NOT NULL, problem TEXT NOT NULL, written TEXT NOT NULL, fields TEXT NOT NULL);
"""
# By the format that each starts from. Statements end at a semicolon, so their comments hold none.
MIGRATIONS = _FORMAT_1, _FORMAT_2, _FORMAT_3, _FORMAT_4
SCHEMA_VERSION = len(MIGRATIONS)
