# 512 rows, few enough that estimates are exact.
CREATE TABLE n (i INTEGER PRIMARY KEY);
INSERT INTO n VALUES (0), (1), (2), (3), (4), (5), (6), (7);
> changed 8
INSERT INTO n SELECT i + 8 FROM n;
> changed 8
INSERT INTO n SELECT i + 16 FROM n;
> changed 16
INSERT INTO n SELECT i + 32 FROM n;
> changed 32
INSERT INTO n SELECT i + 64 FROM n;
> changed 64
INSERT INTO n SELECT i + 128 FROM n;
> changed 128
INSERT INTO n SELECT i + 256 FROM n;
> changed 256
CREATE TABLE t (site INTEGER, id INTEGER, a INTEGER, b INTEGER, c INTEGER, url VARCHAR, tag VARCHAR, done BOOLEAN,
  PRIMARY KEY (site, id)) SPLIT ON (1, 2, 3);
INSERT INTO t SELECT i / 128, i, i % 16, i / 32, i, 'p' || i || '/index', 'tag ' || i % 100, i % 64 > 0 FROM n;
> changed 512
CREATE INDEX by_a ON t (a);
CREATE INDEX by_b ON t (b);
CREATE LOCAL INDEX by_c ON t (c DESC) INCLUDE (a);
CREATE INDEX by_url ON t (SUBSTR(url, 1, 4));
CREATE INDEX by_hash ON t (HASH(tag));
CREATE INDEX todo ON t (url) WHERE NOT done AND c >= 100;
CREATE SEARCH INDEX words ON t (tag);

# The primary key.
EXPLAIN SELECT * FROM t;
> FULL SCAN t
>   regions: 4
>   estimated rows: 512
EXPLAIN SELECT * FROM t WHERE id = 130 AND site = 1 AND a > 0;
> KEY LOOKUP t
>   key: site = 1 AND id = 130
> FILTER a > 0
EXPLAIN SELECT * FROM t WHERE site IN (1, 3) AND id BETWEEN 200 AND 400 ORDER BY site DESC, id DESC;
> RANGE SCAN t IN REVERSE
>   ranges: site = 1 AND id >= 200 AND id <= 400; site = 3 AND id >= 200 AND id <= 400
>   regions: 2
>   estimated rows: 73
> FILTER site IN (1, 3) AND id BETWEEN 200 AND 400
EXPLAIN SELECT * FROM t WHERE (site, id) > (2, 380) ORDER BY site, id LIMIT 5;
> RANGE SCAN t
>   ranges: site = 2 AND id > 380; site > 2
>   regions: 2
>   estimated rows: 131
> FILTER (site, id) > (2, 380)
> LIMIT 5
EXPLAIN SELECT * FROM t WHERE site > 2 AND site < 2.5;
> RANGE SCAN t
>   ranges: site > 2 AND site < 3
>   regions: 0
>   estimated rows: 0

# A selective condition uses an index, and an unselective one scans.
EXPLAIN SELECT * FROM t WHERE a = 3;
> INDEX SCAN t USING by_a (global)
>   ranges: a = 3
>   regions: 4
>   estimated rows: 32
EXPLAIN SELECT * FROM t WHERE a > 3;
> FULL SCAN t
>   regions: 4
>   estimated rows: 512
> FILTER a > 3
EXPLAIN SELECT COUNT(*) FROM t WHERE a > 3;
> INDEX SCAN t USING by_a (global, covering)
>   ranges: a > 3
>   regions: 4
>   estimated rows: 384
> AGGREGATE COUNT(*)
EXPLAIN SELECT * FROM t WHERE c IS NULL OR c IN (1, 2, 3, 4, 5) OR NOT c <= 509.5;
> INDEX SCAN t USING by_c (local)
>   ranges: c IS NULL; c = 1; c = 2; c = 3; and 3 more
>   regions: 4
>   estimated rows: 7
> FILTER c IS NULL OR c IN (1, 2, 3, 4, 5) OR NOT c <= 509.5

# Regions are pruned by the primary key.
EXPLAIN ANALYZE SELECT a FROM t WHERE c BETWEEN 120 AND 135 AND site = 1;
> INDEX SCAN t USING by_c (local, covering)
>   ranges: c >= 120 AND c <= 135
>   key ranges: site = 1
>   regions: 1
>   estimated rows: 8
> FILTER site = 1
> regions sought: 1
> regions skipped: 3
> entries read: 8
> rows fetched: 0
> rows returned: 8
> time: ...

# Order, groups and extremes come from an index.
EXPLAIN SELECT * FROM t ORDER BY c LIMIT 3;
> INDEX SCAN t USING by_c (local) IN REVERSE
>   regions: 4
>   estimated rows: 512
> LIMIT 3
EXPLAIN SELECT * FROM t ORDER BY c;
> FULL SCAN t
>   regions: 4
>   estimated rows: 512
> SORT BY c
EXPLAIN SELECT * FROM t ORDER BY c NULLS LAST LIMIT 3;
> FULL SCAN t
>   regions: 4
>   estimated rows: 512
> SORT BY c NULLS LAST
> LIMIT 3
EXPLAIN SELECT id FROM t WHERE a = 3 ORDER BY a, site, id;
> INDEX SCAN t USING by_a (global, covering)
>   ranges: a = 3
>   regions: 4
>   estimated rows: 32
EXPLAIN SELECT b, COUNT(*) FROM t GROUP BY b HAVING COUNT(*) > 1 ORDER BY b DESC;
> INDEX SCAN t USING by_b (global, covering) IN REVERSE
>   regions: 4
>   estimated rows: 512
> GROUP BY b DESC (streaming)
> AGGREGATE COUNT(*)
> HAVING "COUNT(*)" > 1
EXPLAIN SELECT MIN(c), MAX(c) FROM t;
> FIRST ROW OF
>   INDEX SCAN t USING by_c (local, covering) IN REVERSE
>     ranges: c IS NOT NULL
>     regions: 4
>     estimated rows: 512
> FIRST ROW OF
>   INDEX SCAN t USING by_c (local, covering)
>     ranges: c IS NOT NULL
>     regions: 4
>     estimated rows: 512
> AGGREGATE MIN(c), MAX(c)

# Several indexes at once.
EXPLAIN ANALYZE SELECT * FROM t WHERE a = 3 AND b = 4;
> INTERSECTION OF
>   INDEX SCAN t USING by_a (global)
>     ranges: a = 3
>     regions: 4
>     estimated rows: 32
>   INDEX SCAN t USING by_b (global)
>     ranges: b = 4
>     regions: 4
>     estimated rows: 32
> FILTER a = 3 AND b = 4
> regions sought: 2
> regions skipped: 0
> entries read: 64
> rows fetched: 2
> rows returned: 2
> time: ...
EXPLAIN ANALYZE SELECT * FROM t WHERE a = 3 OR c = 19 OR MATCH(words, '77');
> UNION OF
>   INDEX SCAN t USING by_a (global)
>     ranges: a = 3
>     regions: 4
>     estimated rows: 32
>   INDEX SCAN t USING by_c (local)
>     ranges: c = 19
>     regions: 4
>     estimated rows: 1
>   INDEX SCAN t USING words (search)
>     words: '77'
>     regions: 4
>     estimated rows: 5
> FILTER a = 3 OR c = 19 OR MATCH(words, '77')
> regions sought: 6
> regions skipped: 3
> entries read: 38
> rows fetched: 37
> rows returned: 37
> time: ...
EXPLAIN SELECT * FROM t WHERE a = 3 OR done;
> FULL SCAN t
>   regions: 4
>   estimated rows: 512
> FILTER a = 3 OR done

# A condition on a column narrows an index on an expression of it.
EXPLAIN SELECT * FROM t WHERE url = 'p123/index';
> INDEX SCAN t USING by_url (global)
>   ranges: SUBSTR(url, 1, 4) = 'p123'
>   regions: 4
>   estimated rows: 1
> FILTER url = 'p123/index'
EXPLAIN SELECT * FROM t WHERE url LIKE 'p12%';
> INDEX SCAN t USING by_url (global)
>   ranges: SUBSTR(url, 1, 4) >= 'p12' AND SUBSTR(url, 1, 4) <= 'p13'
>   regions: 4
>   estimated rows: 11
> FILTER url LIKE 'p12%'
EXPLAIN SELECT * FROM t WHERE tag = 'tag 7';
> INDEX SCAN t USING by_hash (global)
>   ranges: HASH(tag) = 3617100789509750354
>   regions: 4
>   estimated rows: 6
> FILTER tag = 'tag 7'
EXPLAIN SELECT * FROM t WHERE MATCH(words, 'tag 7') AND a < 9;
> INDEX SCAN t USING words (search)
>   words: 'tag 7'
>   regions: 4
>   estimated rows: 6
> FILTER a < 9

# A partial index is used only if the query implies its condition.
EXPLAIN SELECT url FROM t WHERE NOT done AND c >= 100;
> INDEX SCAN t USING todo (global, covering)
>   regions: 4
>   estimated rows: 6
EXPLAIN SELECT url FROM t WHERE done = FALSE AND (c = 128 OR c > 300);
> INDEX SCAN t USING todo (global)
>   regions: 4
>   estimated rows: 6
> FILTER done = FALSE AND (c = 128 OR c > 300)
EXPLAIN SELECT /*+ INDEX(t todo) */ url FROM t WHERE NOT done AND c >= 99;
> FULL SCAN t
>   regions: 4
>   estimated rows: 512
> FILTER NOT done AND c >= 99

# Hints.
EXPLAIN SELECT /*+ INDEX(x by_b) NO_CACHE */ * FROM t x WHERE a = 3;
> INDEX SCAN t USING by_b (global)
>   regions: 4
>   estimated rows: 512
> FILTER a = 3
EXPLAIN SELECT /*+ NO_INDEX */ * FROM t WHERE a = 3;
> FULL SCAN t
>   regions: 4
>   estimated rows: 512
> FILTER a = 3
ALTER INDEX by_a ON t UNUSABLE;
EXPLAIN SELECT /*+ INDEX(t by_a) */ * FROM t WHERE a = 3;
> FULL SCAN t
>   regions: 4
>   estimated rows: 512
> FILTER a = 3

# Writes, which only ANALYZE carries out.
EXPLAIN UPDATE t SET a = 0 WHERE b IN (SELECT i FROM n WHERE i = 4);
> SUBQUERY
>   KEY LOOKUP n
>     key: i = 4
> INDEX SCAN t USING by_b (global, covering)
>   ranges: b = 4
>   regions: 4
>   estimated rows: 32
> FILTER b IN (4)
> UPDATE t
EXPLAIN INSERT INTO n SELECT DISTINCT c + 1000 FROM t WHERE c < 3;
> INDEX SCAN t USING by_c (local, covering)
>   ranges: c < 3
>   regions: 4
>   estimated rows: 3
> DISTINCT c + 1000
> INSERT INTO n
EXPLAIN ANALYZE DELETE FROM t WHERE b = 4;
> INDEX SCAN t USING by_b (global, covering)
>   ranges: b = 4
>   regions: 4
>   estimated rows: 32
> DELETE FROM t
> regions sought: 1
> regions skipped: 0
> entries read: 32
> rows fetched: 0
> rows changed: 32
> time: ...
