CREATE TABLE doc (title VARCHAR, org INTEGER, id INTEGER, n INTEGER, PRIMARY KEY (org, id)) MULTI_TENANT=true;
CREATE UNIQUE INDEX one_title ON doc (title);
CREATE LOCAL INDEX by_n ON doc (n);
CREATE SEARCH INDEX words ON doc (title);
CREATE TABLE shared (id INTEGER PRIMARY KEY);
INSERT INTO doc VALUES ('secret plan', 2, 1, 0), ('memo', 2, 2, 5);

@tenant 1
INSERT INTO doc VALUES ('memo', 1, 5), ('open plan', 3, 10);
INSERT INTO doc VALUES ('memo', 4);
SELECT * FROM doc -- columns
;
SELECT COUNT(*), MIN(n), MAX(title) FROM doc WHERE TRUE OR id = 2;
SELECT /*+ INDEX(doc by_n) */ id, 10 / n FROM doc WHERE 10 / n > 0;
SELECT id FROM doc WHERE MATCH(words, 'plan');
SELECT id FROM doc WHERE n = 0 OR title = 'secret plan' OR id = 2;
SELECT 2 IN (SELECT id FROM doc);
EXPLAIN ANALYZE SELECT * FROM doc WHERE n = 5;
EXPLAIN SELECT * FROM doc;

# The tenant column cannot be named.
SELECT org FROM doc;
UPSERT INTO doc (org, id) VALUES (2, 1);
UPDATE doc SET org = 2;
SELECT ogr FROM doc;

UPSERT INTO doc (id, n) VALUES (2, 1) ON DUPLICATE KEY UPDATE n = 99;
UPSERT INTO doc (id, n) SELECT id + 10, n FROM doc WHERE id = 1;
UPDATE doc SET n = n + 1;
DELETE FROM doc WHERE id < 3;
INSERT INTO shared SELECT id FROM doc;

CREATE INDEX more ON doc (id);
DROP TABLE IF EXISTS doc;
ALTER TABLE doc SPLIT AT (2);
SHOW REGIONS ON doc;
SHOW INDEXES ON doc;
SHOW STATS;

@tenant acme
SELECT * FROM doc;
SELECT * FROM shared;

@admin
SELECT * FROM doc;
SELECT org, id FROM doc WHERE MATCH(words, 'plan') ORDER BY org;
