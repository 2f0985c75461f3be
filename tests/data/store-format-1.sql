BEGIN TRANSACTION;
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY, problem INTEGER NOT NULL REFERENCES problems, number INTEGER NOT NULL,
    choice TEXT NOT NULL, correct INTEGER NOT NULL, UNIQUE (problem, number));
INSERT INTO "attempts" VALUES(1,2,0,'coinche',0);
CREATE TABLE collections (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, title TEXT NOT NULL,
    created TEXT NOT NULL DEFAULT (datetime('now', 'localtime')));
INSERT INTO "collections" VALUES(1,'match','club','2026-12-26 07:47:59');
INSERT INTO "collections" VALUES(2,'upload','evening.csv','2026-12-26 07:48:02');
CREATE TABLE costs (
    deal INTEGER REFERENCES deals ON DELETE CASCADE, step INTEGER, kind TEXT NOT NULL, points REAL NOT NULL,
    PRIMARY KEY (deal, step));
INSERT INTO "costs" VALUES(1,3,'doubling',2.76635855821470038056e+01);
INSERT INTO "costs" VALUES(1,9,'cards',0.0);
INSERT INTO "costs" VALUES(1,15,'cards',5.70482692479051678446e+00);
INSERT INTO "costs" VALUES(1,25,'cards',0.0);
INSERT INTO "costs" VALUES(1,29,'cards',0.0);
INSERT INTO "costs" VALUES(1,33,'cards',2.87785611966596821531e+00);
INSERT INTO "costs" VALUES(5,7,'cards',1.09153684795073546709e+00);
INSERT INTO "costs" VALUES(5,13,'cards',0.0);
INSERT INTO "costs" VALUES(5,26,'cards',0.0);
INSERT INTO "costs" VALUES(5,27,'cards',0.0);
INSERT INTO "costs" VALUES(6,1,'doubling',2.53478758461843867166e+01);
CREATE TABLE deals (
    id INTEGER PRIMARY KEY AUTOINCREMENT, collection INTEGER REFERENCES collections ON DELETE CASCADE,
    deal TEXT NOT NULL, players TEXT, seat INTEGER, finished INTEGER NOT NULL);
INSERT INTO "deals" VALUES(1,1,'{"hands": ["10J.J.109.10K8", "87.10AK8.7.7", "AQ.Q9.A8.J9", "K9.7.KQJ.AQ"], "after": "pass spades pass coinche pass surcoinche", "played": "10♠ 7♠ Q♠ 9♠ J♠ 8♠ A♠ K♠ J♣ A♣ 10♣ 7♣ K♣ 7♦ 9♣ Q♣ 8♣ 8♥ Q♥ 7♥ 10♦ K♥ 8♦ J♦ 9♦ A♥ A♦ K♦ 9♥ Q♦ J♥ 10♥", "score": [0, 0], "manches": [0, 0], "carried": false, "rules": {"trick_points": 1, "may_pass": true, "leader": "dealer", "no_trump": "slam", "beat_partner": false, "under_ruff": true, "capot_doubles": false, "tie_doubles_next": false, "max_multiplier": 8, "target": 100, "manches": 2}}',NULL,3,1);
INSERT INTO "deals" VALUES(2,NULL,'{"hands": ["10J.J.109.10K8", "87.10AK8.7.7", "AQ.Q9.A8.J9", "K9.7.KQJ.AQ"], "after": "pass spades pass", "played": "", "score": [0, 0], "manches": [0, 0], "carried": false, "rules": {"trick_points": 1, "may_pass": true, "leader": "dealer", "no_trump": "slam", "beat_partner": false, "under_ruff": true, "capot_doubles": false, "tie_doubles_next": false, "max_multiplier": 8, "target": 100, "manches": 2}}',NULL,NULL,0);
INSERT INTO "deals" VALUES(3,NULL,'{"hands": ["10J.J.109.10K8", "87.10AK8.7.7", "AQ.Q9.A8.J9", "K9.7.KQJ.AQ"], "after": "pass spades pass coinche pass surcoinche", "played": "10♠ 7♠ Q♠ 9♠ J♠ 8♠ A♠ K♠ J♣", "score": [0, 0], "manches": [0, 0], "carried": false, "rules": {"trick_points": 1, "may_pass": true, "leader": "dealer", "no_trump": "slam", "beat_partner": false, "under_ruff": true, "capot_doubles": false, "tie_doubles_next": false, "max_multiplier": 8, "target": 100, "manches": 2}}',NULL,NULL,0);
INSERT INTO "deals" VALUES(4,NULL,'{"hands": ["10J.J.109.10K8", "87.10AK8.7.7", "AQ.Q9.A8.J9", "K9.7.KQJ.AQ"], "after": "pass spades pass coinche pass surcoinche", "played": "10♠ 7♠ Q♠ 9♠ J♠ 8♠ A♠ K♠ J♣ A♣ 10♣ 7♣ K♣ 7♦ 9♣ Q♣ 8♣ 8♥ Q♥ 7♥ 10♦ K♥ 8♦ J♦ 9♦ A♥ A♦", "score": [0, 0], "manches": [0, 0], "carried": false, "rules": {"trick_points": 1, "may_pass": true, "leader": "dealer", "no_trump": "slam", "beat_partner": false, "under_ruff": true, "capot_doubles": false, "tie_doubles_next": false, "max_multiplier": 8, "target": 100, "manches": 2}}',NULL,NULL,0);
INSERT INTO "deals" VALUES(5,1,'{"hands": ["AQJ8.Q8.Q.Q", "K.AJ7.10J.J7", "1097.K.AK9.K", "-.109.87.10A98"], "after": "spades pass pass", "played": "8♠ K♠ 10♠ 7♦ 7♠ 8♦ Q♠ 7♣ Q♦ 10♦ 9♦ 10♣ J♣ K♣ A♣ Q♣ 10♥ 8♥ A♥ K♥ 9♥ Q♥ 7♥ 9♠ A♦ 8♣ J♠ J♦ A♠ J♥ K♦ 9♣", "score": [0, 0], "manches": [0, 1], "carried": false, "rules": {"trick_points": 1, "may_pass": true, "leader": "dealer", "no_trump": "slam", "beat_partner": false, "under_ruff": true, "capot_doubles": false, "tie_doubles_next": false, "max_multiplier": 8, "target": 100, "manches": 2}}',NULL,2,1);
INSERT INTO "deals" VALUES(6,1,'{"hands": ["K9.A.-.10AJ87", "-.10QJ87.Q.K9", "107.9.10AKJ.Q", "AQJ8.K.987.-"], "after": "clubs coinche surcoinche", "played": "A♣", "score": [3, 0], "manches": [1, 0], "carried": false, "rules": {"trick_points": 1, "may_pass": true, "leader": "dealer", "no_trump": "slam", "beat_partner": false, "under_ruff": true, "capot_doubles": false, "tie_doubles_next": false, "max_multiplier": 8, "target": 100, "manches": 2}}',NULL,1,0);
INSERT INTO "deals" VALUES(7,NULL,'{"hands": ["K9.A.-.10AJ87", "-.10QJ87.Q.K9", "107.9.10AKJ.Q", "AQJ8.K.987.-"], "after": "clubs", "played": "", "score": [3, 0], "manches": [1, 0], "carried": false, "rules": {"trick_points": 1, "may_pass": true, "leader": "dealer", "no_trump": "slam", "beat_partner": false, "under_ruff": true, "capot_doubles": false, "tie_doubles_next": false, "max_multiplier": 8, "target": 100, "manches": 2}}',NULL,NULL,0);
INSERT INTO "deals" VALUES(8,2,'{"hands": ["10J.10KJ7.Q.10", "K98.AQ8.K8.-", "A.9.10A7.Q97", "Q7.-.J9.AKJ8"], "after": "spades pass pass", "played": "10♠ 8♠ A♠ 7♠ 10♥ 8♥ 9♥ Q♠ 8♣ 10♣ 9♠ 7♣ A♥ 7♦ J♦ 7♥ 8♦ 10♦ 9♦ Q♦ A♦ J♣ J♥ K♦ 9♣ A♣ J♠ K♠ Q♥ Q♣ K♣ K♥", "score": [10, 12], "manches": null, "carried": false, "rules": {"trick_points": 1, "may_pass": true, "leader": "dealer", "no_trump": "slam", "beat_partner": false, "under_ruff": true, "capot_doubles": false, "tie_doubles_next": false, "max_multiplier": 8, "target": 100, "manches": 2}}','["A", "B", "C", "D"]',NULL,1);
INSERT INTO "deals" VALUES(9,2,'{"hands": ["10AK7.108.Q.9", null, null, null], "after": "spades pass pass", "played": "J♣ A♣", "score": null, "manches": null, "carried": true, "rules": {"trick_points": 0, "may_pass": false, "leader": "next", "no_trump": "doubled", "beat_partner": false, "under_ruff": false, "capot_doubles": true, "tie_doubles_next": true, "max_multiplier": 8, "target": 101, "manches": 3}}','["B", "C", "D", "A"]',NULL,0);
CREATE TABLE matches (
    id INTEGER PRIMARY KEY REFERENCES collections ON DELETE CASCADE, level TEXT NOT NULL, tutor INTEGER NOT NULL,
    version INTEGER NOT NULL DEFAULT 0, phase TEXT NOT NULL);
INSERT INTO "matches" VALUES(1,'club',1,94,'playing');
CREATE TABLE problems (id INTEGER PRIMARY KEY REFERENCES deals, kind TEXT NOT NULL, own INTEGER NOT NULL);
INSERT INTO "problems" VALUES(2,'doubling',1);
INSERT INTO "problems" VALUES(3,'cards',1);
INSERT INTO "problems" VALUES(4,'cards',1);
INSERT INTO "problems" VALUES(7,'doubling',1);
CREATE INDEX deals_by_collection ON deals (collection);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('collections',2);
INSERT INTO "sqlite_sequence" VALUES('deals',9);
COMMIT;
PRAGMA user_version = 1;
