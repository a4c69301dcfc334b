CREATE TABLE doc (title VARCHAR, org INTEGER, id INTEGER, n INTEGER, PRIMARY KEY (org, id)) MULTI_TENANT=true;
CREATE UNIQUE INDEX one_title ON doc (title);
CREATE LOCAL INDEX by_n ON doc (n);
CREATE SEARCH INDEX words ON doc (title);
CREATE TABLE shared (id INTEGER PRIMARY KEY);
INSERT INTO doc VALUES ('secret plan', 2, 1, 0), ('memo', 2, 2, 5);
> changed 2

@tenant 1
INSERT INTO doc VALUES ('memo', 1, 5), ('open plan', 3, 10);
> changed 2
INSERT INTO doc VALUES ('memo', 4);
> constraint: duplicate value ('memo') in unique index one_title of table doc: rows (1, 1) and (1, 4)
SELECT * FROM doc -- columns
;
> column title: VARCHAR
> column id: INTEGER
> column n: INTEGER
> memo | 1 | 5
> open plan | 3 | 10
SELECT COUNT(*), MIN(n), MAX(title) FROM doc WHERE TRUE OR id = 2;
> 2 | 5 | open plan
SELECT /*+ INDEX(doc by_n) */ id, 10 / n FROM doc WHERE 10 / n > 0;
> 1 | 2
> 3 | 1
SELECT id FROM doc WHERE MATCH(words, 'plan');
> 3
SELECT id FROM doc WHERE n = 0 OR title = 'secret plan' OR id = 2;
SELECT 2 IN (SELECT id FROM doc);
> false
EXPLAIN ANALYZE SELECT * FROM doc WHERE n = 5;
> INDEX SCAN doc USING by_n (local)
>   ranges: n = 5
> entries read: 1
> rows fetched: 1
> rows returned: 1
> time: ...
EXPLAIN SELECT * FROM doc;
> FULL SCAN doc

# The tenant column cannot be named.
SELECT org FROM doc;
> not_found: no column named org (line 1, column 8)
UPSERT INTO doc (org, id) VALUES (2, 1);
> not_found: no column named org (line 1, column 18)
UPDATE doc SET org = 2;
> not_found: no column named org (line 1, column 16)
SELECT ogr FROM doc;
> not_found: no column named ogr (line 1, column 8)

UPSERT INTO doc (id, n) VALUES (2, 1) ON DUPLICATE KEY UPDATE n = 99;
> changed 1
UPSERT INTO doc (id, n) SELECT id + 10, n FROM doc WHERE id = 1;
> changed 1
UPDATE doc SET n = n + 1;
> changed 4
DELETE FROM doc WHERE id < 3;
> changed 2
INSERT INTO shared SELECT id FROM doc;
> changed 2

CREATE INDEX more ON doc (id);
> refused: a tenant cannot change tables, indexes or regions
DROP TABLE IF EXISTS doc;
> refused: a tenant cannot change tables, indexes or regions
ALTER TABLE doc SPLIT AT (2);
> refused: a tenant cannot change tables, indexes or regions
SHOW REGIONS ON doc;
> refused: a tenant cannot see figures of whole tables
SHOW INDEXES ON doc;
> refused: a tenant cannot see figures of whole tables
SHOW STATS;
> refused: a tenant cannot see figures of whole tables

@tenant acme
SELECT * FROM doc;
> type_mismatch: the tenant does not suit table doc: 'acme' is not a valid INTEGER (line 1, column 15)
SELECT * FROM shared;
> 3
> 11

@admin
SELECT * FROM doc;
> open plan | 1 | 3 | 11
> NULL | 1 | 11 | 6
> secret plan | 2 | 1 | 0
> memo | 2 | 2 | 5
SELECT org, id FROM doc WHERE MATCH(words, 'plan') ORDER BY org;
> 1 | 3
> 2 | 1
