# 512 rows, few enough that estimates are exact.
CREATE TABLE n (i INTEGER PRIMARY KEY);
INSERT INTO n VALUES (0), (1), (2), (3), (4), (5), (6), (7);
INSERT INTO n SELECT i + 8 FROM n;
INSERT INTO n SELECT i + 16 FROM n;
INSERT INTO n SELECT i + 32 FROM n;
INSERT INTO n SELECT i + 64 FROM n;
INSERT INTO n SELECT i + 128 FROM n;
INSERT INTO n SELECT i + 256 FROM n;
CREATE TABLE t (site INTEGER, id INTEGER, a INTEGER, b INTEGER, c INTEGER, url VARCHAR, tag VARCHAR, done BOOLEAN,
  PRIMARY KEY (site, id)) SPLIT ON (1, 2, 3);
INSERT INTO t SELECT i / 128, i, i % 16, i / 32, i, 'p' || i || '/index', 'tag ' || i % 100, i % 64 > 0 FROM n;
CREATE INDEX by_a ON t (a);
CREATE INDEX by_b ON t (b);
CREATE LOCAL INDEX by_c ON t (c DESC) INCLUDE (a);
CREATE INDEX by_url ON t (SUBSTR(url, 1, 4));
CREATE INDEX by_hash ON t (HASH(tag));
CREATE INDEX todo ON t (url) WHERE NOT done AND c >= 100;
CREATE SEARCH INDEX words ON t (tag);

# The primary key.
EXPLAIN SELECT * FROM t;
EXPLAIN SELECT * FROM t WHERE id = 130 AND site = 1 AND a > 0;
EXPLAIN SELECT * FROM t WHERE site IN (1, 3) AND id BETWEEN 200 AND 400 ORDER BY site DESC, id DESC;
EXPLAIN SELECT * FROM t WHERE (site, id) > (2, 380) ORDER BY site, id LIMIT 5;
EXPLAIN SELECT * FROM t WHERE site > 2 AND site < 2.5;

# A selective condition uses an index, and an unselective one scans.
EXPLAIN SELECT * FROM t WHERE a = 3;
EXPLAIN SELECT * FROM t WHERE a > 3;
EXPLAIN SELECT COUNT(*) FROM t WHERE a > 3;
EXPLAIN SELECT * FROM t WHERE c IS NULL OR c IN (1, 2, 3, 4, 5) OR NOT c <= 509.5;

# Regions are pruned by the primary key.
EXPLAIN ANALYZE SELECT a FROM t WHERE c BETWEEN 120 AND 135 AND site = 1;

# Order, groups and extremes come from an index.
EXPLAIN SELECT * FROM t ORDER BY c LIMIT 3;
EXPLAIN SELECT * FROM t ORDER BY c;
EXPLAIN SELECT * FROM t ORDER BY c NULLS LAST LIMIT 3;
EXPLAIN SELECT id FROM t WHERE a = 3 ORDER BY a, site, id;
EXPLAIN SELECT b, COUNT(*) FROM t GROUP BY b HAVING COUNT(*) > 1 ORDER BY b DESC;
EXPLAIN SELECT MIN(c), MAX(c) FROM t;

# Several indexes at once.
EXPLAIN ANALYZE SELECT * FROM t WHERE a = 3 AND b = 4;
EXPLAIN ANALYZE SELECT * FROM t WHERE a = 3 OR c = 19 OR MATCH(words, '77');
EXPLAIN SELECT * FROM t WHERE a = 3 OR done;

# A condition on a column narrows an index on an expression of it.
EXPLAIN SELECT * FROM t WHERE url = 'p123/index';
EXPLAIN SELECT * FROM t WHERE url LIKE 'p12%';
EXPLAIN SELECT * FROM t WHERE tag = 'tag 7';
EXPLAIN SELECT * FROM t WHERE MATCH(words, 'tag 7') AND a < 9;

# A partial index is used only if the query implies its condition.
EXPLAIN SELECT url FROM t WHERE NOT done AND c >= 100;
EXPLAIN SELECT url FROM t WHERE done = FALSE AND (c = 128 OR c > 300);
EXPLAIN SELECT /*+ INDEX(t todo) */ url FROM t WHERE NOT done AND c >= 99;

# Hints.
EXPLAIN SELECT /*+ INDEX(x by_b) NO_CACHE */ * FROM t x WHERE a = 3;
EXPLAIN SELECT /*+ NO_INDEX */ * FROM t WHERE a = 3;
ALTER INDEX by_a ON t UNUSABLE;
EXPLAIN SELECT /*+ INDEX(t by_a) */ * FROM t WHERE a = 3;

# Writes, which only ANALYZE carries out.
EXPLAIN UPDATE t SET a = 0 WHERE b IN (SELECT i FROM n WHERE i = 4);
EXPLAIN INSERT INTO n SELECT DISTINCT c + 1000 FROM t WHERE c < 3;
EXPLAIN ANALYZE DELETE FROM t WHERE b = 4;
