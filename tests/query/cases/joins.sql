CREATE TABLE shop (id INT PRIMARY KEY, city VARCHAR(9) NOT NULL, opened DATE);
CREATE TABLE sale (id INT PRIMARY KEY, shop INT, price DECIMAL(6,2), f.at TIMESTAMP, note TEXT);
INSERT INTO shop VALUES (1, 'oslo', '2024-01-01'), (2, 'rome', '2024-01-02'), (3, 'bern', NULL);
> changed 3
INSERT INTO sale VALUES (1, 1, 2, '2024-01-01', 'green tea'), (2, 1, 2.5, '2024-01-02 08:00:00', 'jam'),
  (4, 2, 1, '2024-01-02', 'tea'), (5, NULL, NULL, NULL, NULL);
> changed 4

# Names.
SELECT * FROM shop JOIN sale USING (id) ORDER BY id;
> 1 | oslo | 2024-01-01 | 1 | 2.00 | 2024-01-01T00:00:00Z | green tea
> 2 | rome | 2024-01-02 | 1 | 2.50 | 2024-01-02T08:00:00Z | jam
SELECT id, shop.id, sale.id FROM shop FULL JOIN sale USING (id) ORDER BY 1 -- columns
;
> column id: BIGINT
> column id: INTEGER
> column id: INTEGER
> 1 | 1 | 1
> 2 | 2 | 2
> 3 | 3 | NULL
> 4 | NULL | 4
> 5 | NULL | 5
SELECT id, city FROM shop RIGHT JOIN sale USING (id) ORDER BY id DESC;
> 5 | NULL
> 4 | NULL
> 2 | rome
> 1 | oslo
SELECT s.*, f.* FROM shop s, sale WHERE s.id = shop AND price > 2;
> 1 | oslo | 2024-01-01 | 2024-01-02T08:00:00Z
SELECT id FROM shop, sale;
> invalid_argument: id could be more than one column; qualify it, or give aliases (line 1, column 8)
SELECT 1 FROM shop JOIN sale USING (city);
> not_found: the right side of the join has no column named city (line 1, column 37)
SELECT shop.city FROM shop a, shop b;
> invalid_argument: city could be more than one column; qualify it, or give aliases (line 1, column 8)
SELECT 1 FROM shop a LEFT JOIN (sale b JOIN sale c ON c.id = a.id) ON TRUE;
> not_found: no column named a.id; no table in reach goes by a and has it (line 1, column 62)
SELECT n, m FROM (SELECT id, city FROM shop) AS x (n, m) WHERE n = 2;
> 2 | rome
SELECT * FROM (SELECT id, city FROM shop) x (n);
> invalid_argument: names of columns: 1, but columns in the query: 2 (line 1, column 16)
SELECT 1 FROM shop NATURAL JOIN sale;
> unsupported: there is no NATURAL JOIN; write INNER, LEFT, RIGHT or FULL, with ON or USING (line 1, column 20)
SELECT 1 FROM shop OUTER JOIN sale ON TRUE;
> unsupported: there is no OUTER JOIN; write INNER, LEFT, RIGHT or FULL, with ON or USING (line 1, column 20)
SELECT 1 FROM shop JOIN sale;
> syntax: unexpected ;; expected a name, "(", ".", AS or ON (line 1, column 29)
SELECT 1 FROM shop, sale LIMIT1;
> syntax: unexpected LIMIT1; did you mean LIMIT 1? As an alias it needs AS (line 1, column 26)

# Keys of different types meet by value.
SELECT shop.id, sale.id FROM shop JOIN sale ON price = shop.id + 0 ORDER BY 1;
> 1 | 4
> 2 | 1
SELECT shop.id, sale.id FROM shop JOIN sale ON price = shop.id * 1.25e0;
> 2 | 2
SELECT shop.id, sale.id FROM shop JOIN sale ON at = opened ORDER BY 1;
> 1 | 1
> 2 | 4
SELECT COUNT(*) FROM (SELECT 0e0 AS z) a FULL JOIN (SELECT -1 * 0e0 AS z) b ON a.z = b.z;
> 1

# Set operations.
SELECT id FROM shop UNION SELECT price FROM sale ORDER BY id DESC LIMIT 3 -- columns
;
> column id: DECIMAL(38,2)
> 3.00
> 2.50
> 2.00
SELECT 1 UNION SELECT 2 INTERSECT SELECT 3;
> 1
(SELECT id FROM shop ORDER BY id DESC LIMIT 1) UNION ALL (SELECT 1 EXCEPT SELECT 2);
> 3
> 1
SELECT NULL UNION SELECT opened FROM shop UNION SELECT at FROM sale ORDER BY 1;
> NULL
> 2024-01-01T00:00:00Z
> 2024-01-02T00:00:00Z
> 2024-01-02T08:00:00Z
SELECT id FROM shop UNION SELECT note FROM sale;
> type_mismatch: column 1 is INTEGER in one of the combined queries, and VARCHAR in another (line 1, column 34)
SELECT id FROM shop UNION SELECT 1, 2;
> invalid_argument: the combined queries differ in their columns: 1 and 2 (line 1, column 34)
SELECT 1 EXCEPT ALL SELECT 1;
> unsupported: INTERSECT ALL and EXCEPT ALL are not supported (line 1, column 17)

# WITH, and views.
WITH shop AS (SELECT id + 10 AS id FROM shop), two (n) AS (SELECT a.id FROM shop a, shop b WHERE a.id > b.id)
  SELECT n FROM two ORDER BY n;
> 12
> 13
> 13
WITH RECURSIVE n AS (SELECT 1) SELECT * FROM n;
> unsupported: recursive queries are not supported (line 1, column 1)
WITH a AS (SELECT 1), a AS (SELECT 2) SELECT * FROM a;
> invalid_argument: WITH has two queries named a (line 1, column 53)
CREATE TABLE gone (k INT);
CREATE VIEW stale AS SELECT k FROM gone;
CREATE VIEW staler (n) AS SELECT * FROM stale;
DROP TABLE gone;
SELECT * FROM staler;
> not_found: view stale cannot be read: no table named gone (line 1, column 15)
DROP VIEW stale;
CREATE VIEW stale AS SELECT 1 AS k;
SELECT n FROM staler;
> 1
CREATE SCHEMA s;
USE s;
CREATE VIEW stale AS SELECT * FROM stale;
SELECT * FROM stale;
> limit_exceeded: view s.stale cannot be read: views and queries of WITH read themselves, or are nested more than 250 levels deep (line 1, column 15)
USE DEFAULT;

# Plans.
CREATE LOCAL INDEX by_shop ON sale (shop) INCLUDE (price);
CREATE SEARCH INDEX words ON sale (note);
CREATE VIEW takings AS SELECT shop, SUM(price) AS total FROM sale GROUP BY shop;
EXPLAIN SELECT city, price FROM shop LEFT JOIN sale ON shop = shop.id WHERE shop.id = 1 AND price IS NULL;
> KEY LOOKUP shop
>   key: id = 1
> LEFT JOIN
>   INDEX SCAN sale USING by_shop (local, covering)
>     for each row: sale.shop = shop.id
>     for many rows: a hash
> FILTER sale.price IS NULL
EXPLAIN SELECT city FROM sale JOIN shop ON shop = shop.id WHERE sale.id = 1;
> KEY LOOKUP sale
>   key: id = 1
> JOIN
>   KEY LOOKUP shop
>     for each row: sale.shop = shop.id
>     for many rows: a hash
EXPLAIN SELECT city, total FROM shop LEFT JOIN takings ON shop = id ORDER BY id;
> FULL SCAN shop
>   regions: 1
>   estimated rows: 3
> LEFT JOIN
>   HASH BY takings.shop OF
>     INDEX SCAN sale USING by_shop (local, covering)
>       regions: 1
>       estimated rows: 4
>     GROUP BY shop (streaming)
>     AGGREGATE SUM(price)
>   FILTER takings.shop = shop.id
EXPLAIN SELECT total FROM takings WHERE shop = 2 AND total > 0;
> INDEX SCAN sale USING by_shop (local, covering)
>   ranges: shop = 2
>   regions: 1
>   estimated rows: 1
> GROUP BY shop (streaming)
> AGGREGATE SUM(price)
> FILTER total > 0
EXPLAIN SELECT id FROM (SELECT * FROM shop) ORDER BY id DESC LIMIT 1;
> FULL SCAN shop IN REVERSE
>   regions: 1
>   estimated rows: 3
> LIMIT 1
EXPLAIN SELECT 1 FROM shop FULL JOIN sale ON at = opened;
> FULL SCAN shop
>   regions: 1
>   estimated rows: 3
> FULL JOIN ON sale.at = shop.opened
>   HASH BY sale.at OF
>     FULL SCAN sale
>       regions: 1
>       estimated rows: 4
EXPLAIN SELECT id FROM shop WHERE NOT EXISTS (SELECT * FROM sale WHERE shop = shop.id) EXCEPT SELECT 1;
> SUBQUERY 1, FOR EACH ROW
>   INDEX SCAN sale USING by_shop (local, covering)
>     for each row: shop = id
>     for many rows: a hash
> FULL SCAN shop
>   regions: 1
>   estimated rows: 3
> FILTER NOT <subquery 1>
> EXCEPT
>   ONE ROW
SELECT city FROM shop JOIN sale ON shop = shop.id WHERE MATCH(words, 'tea') ORDER BY 1;
> oslo
> rome
SELECT COALESCE('any', city), COUNT(*) FROM shop;
> any | 3

# What gives another value each time is computed once for a row, or refused.
CREATE SEQUENCE n;
SELECT id, NEXT VALUE FOR n AS a FROM shop ORDER BY a DESC;
> 3 | 3
> 2 | 2
> 1 | 1
SELECT SUM(RAND()) = SUM(RAND()) FROM shop;
> false
SELECT x.a, COUNT(*) FROM (SELECT NEXT VALUE FOR n AS a FROM shop) x JOIN sale ON TRUE GROUP BY a;
> 4 | 4
> 5 | 4
> 6 | 4
SELECT DISTINCT RAND() FROM shop;
> unsupported: a random or a sequence's value cannot be under DISTINCT; compute it in a subquery in FROM (line 1, column 17)
SELECT RAND() AS a FROM shop ORDER BY a + 1;
> unsupported: a random or a sequence's value cannot be used again by its alias; compute it in a subquery in FROM (line 1, column 8)
SELECT (SELECT NEXT VALUE FOR n) FROM shop;
> unsupported: a sequence is not supported in a subquery (line 1, column 16)
SELECT 1 LIMIT NEXT VALUE FOR n;
> invalid_argument: LIMIT cannot depend on a column, on chance or on a sequence (line 1, column 16)
INSERT INTO shop VALUES (NEXT VALUE FOR n, 'a name that is too long');
> out_of_range: column city of table shop: 'a name that is too long' does not fit VARCHAR(9) (line 1, column 44)
(SELECT CURRENT VALUE FOR n);
> 7

CREATE VIEW unchecked AS SELECT (SELECT id FROM shop);
SELECT * FROM unchecked;
> invalid_argument: view unchecked cannot be read: a subquery used as a value has more than one row (line 1, column 15)
SELECT 1 FROM shop a WHERE EXISTS (SELECT 1 FROM shop WHERE opened = a.city);
> type_mismatch: cannot compare DATE with VARCHAR(9) (line 1, column 70)
INSERT INTO sale (SELECT id + 10 FROM shop);
> changed 3
