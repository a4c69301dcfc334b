CREATE TABLE shop.sale (id INTEGER PRIMARY KEY, f.item VARCHAR(9), qty INTEGER, price DECIMAL(6,2), day DATE);
INSERT INTO shop.sale VALUES (1, 'tea', 2, 3.5, '2024-01-01'), (2, 'jam', 1, 4, '2024-01-02'),
  (3, 'tea', 5, 3.25, '2024-01-02'), (4, NULL, NULL, NULL, NULL), (5, 'jam', 1, 4.1, '2024-01-03');
> changed 5

# Names.
SELECT ID, qty  *  2, price AS "unit price", s.item thing FROM SHOP.SALE s WHERE id = 1 -- columns
;
> column id: INTEGER
> column qty  *  2: BIGINT
> column unit price: DECIMAL(6,2)
> column thing: VARCHAR(9)
> 1 | 4 | 3.50 | tea
SELECT sale.id, shop.sale.qty, f.item, sale.f.item, sale.* FROM shop.sale LIMIT 1;
> 1 | 2 | tea | tea | 1 | tea | 2 | 3.50 | 2024-01-01
SELECT other.id FROM shop.sale;
> not_found: no column named other.id; no table in reach goes by other and has it (line 1, column 8)
SELECT qty,
       prise FROM shop.sale;
> not_found: no column named prise; did you mean price? (line 2, column 8)
SELECT * FROM shop.sales;
> not_found: no table named shop.sales; did you mean shop.sale? (line 1, column 15)
SELECT *;
> not_found: * names no table of the query (line 1, column 8)

# Order and slices.
SELECT id, qty FROM shop.sale ORDER BY qty DESC, 1 DESC;
> 3 | 5
> 1 | 2
> 5 | 1
> 2 | 1
> 4 | NULL
SELECT id, -qty AS qty FROM shop.sale ORDER BY qty NULLS LAST, id LIMIT 2 OFFSET 3;
> 5 | -1
> 4 | NULL
SELECT id FROM shop.sale ORDER BY id OFFSET 1 ROW FETCH NEXT 2 ROWS ONLY;
> 2
> 3
SELECT id FROM shop.sale LIMIT 0;
SELECT id FROM shop.sale LIMIT -1;
> out_of_range: -1 is not a number of rows (line 1, column 32)
SELECT id FROM shop.sale ORDER BY 2;
> invalid_argument: ORDER BY 2 is not among the query's columns, 1 to 1 (line 1, column 35)

# Groups.
SELECT COUNT(*), COUNT(qty), COUNT(DISTINCT qty), SUM(qty * price), AVG(qty), AVG(price), MIN(day), MAX(item)
  FROM shop.sale -- columns
;
> column COUNT(*): BIGINT
> column COUNT(qty): BIGINT
> column COUNT(DISTINCT qty): BIGINT
> column SUM(qty * price): DECIMAL(38,2)
> column AVG(qty): DOUBLE
> column AVG(price): DECIMAL(38,14)
> column MIN(day): DATE
> column MAX(item): VARCHAR(9)
> 5 | 4 | 3 | 31.35 | 2.25 | 3.71250000000000 | 2024-01-01 | tea
SELECT COUNT(*), SUM(qty), MAX(id) FROM shop.sale WHERE id > 9;
> 0 | NULL | NULL
SELECT item, COUNT(*) FROM shop.sale WHERE id > 9 GROUP BY item;
SELECT UPPER(item) AS name, SUM(qty) AS total FROM shop.sale GROUP BY name HAVING total > 1 ORDER BY total DESC;
> TEA | 7
> JAM | 2
SELECT ROUND(price), ROUND(AVG(price), 1), ROUND(MAX(price), 5) FROM shop.sale WHERE id > 1 GROUP BY 1 ORDER BY 1;
> NULL | NULL | NULL
> 3 | 3.3 | 3.25
> 4 | 4.1 | 4.10
SELECT DISTINCT COUNT(*) FROM shop.sale GROUP BY day ORDER BY 1 DESC;
> 2
> 1
SELECT DISTINCT item FROM shop.sale ORDER BY LENGTH(item) DESC, item DESC;
> tea
> jam
> NULL
SELECT DISTINCT item FROM shop.sale ORDER BY qty;
> invalid_argument: qty must be selected, to order DISTINCT rows by it (line 1, column 46)
SELECT item, qty FROM shop.sale GROUP BY item;
> invalid_argument: qty must be in GROUP BY or inside an aggregate (line 1, column 14)
SELECT id FROM shop.sale WHERE COUNT(*) > 1;
> invalid_argument: COUNT is not allowed here (line 1, column 32)
SELECT SUM(COUNT(*)) FROM shop.sale;
> invalid_argument: COUNT is not allowed here (line 1, column 12)
SELECT SUM(item) FROM shop.sale;
> type_mismatch: SUM needs a number, not VARCHAR(9) (line 1, column 12)

# Sums are exact until the end.
CREATE TABLE big (id INTEGER PRIMARY KEY, n BIGINT, x DOUBLE);
INSERT INTO big VALUES (1, 9223372036854775807, 1e100), (2, 5, 1), (3, -9223372036854775807, -1e100);
> changed 3
SELECT SUM(n), SUM(x) FROM big;
> 5 | 1
SELECT SUM(n) FROM big WHERE id < 3;
> out_of_range: a sum does not fit BIGINT (line 1, column 8)

# Subqueries.
SELECT id FROM shop.sale WHERE qty IN (SELECT id FROM big) AND price < (SELECT MAX(price) FROM shop.sale);
> 1
> 2
SELECT COUNT(*) FROM big WHERE id NOT IN (SELECT qty FROM shop.sale);
> 0
SELECT id FROM big WHERE (id, n) IN (SELECT id - 1, qty FROM shop.sale);
> 2
SELECT EXISTS (SELECT * FROM big), (SELECT id FROM big WHERE id = 9);
> true | NULL
SELECT (SELECT id FROM big);
> invalid_argument: a subquery used as a value has more than one row (line 1, column 9)
SELECT id FROM big WHERE id IN (SELECT id, n FROM big);
> type_mismatch: cannot compare 1 value with 2 (line 1, column 26)
SELECT id FROM big b WHERE EXISTS (SELECT * FROM shop.sale WHERE id = b.id);
> 1
> 2
> 3

# Several decimals can equal one double.
CREATE TABLE fine (d DECIMAL(30,20) PRIMARY KEY);
INSERT INTO fine VALUES (1), (1.00000000000000000001), (1.1);
> changed 3
SELECT COUNT(*) FROM fine WHERE d = 1e0;
> 2
SELECT COUNT(*) FROM fine WHERE d > 1e0;
> 1

# A prefix of LIKE whose last byte cannot be raised.
CREATE TABLE word (w VARCHAR PRIMARY KEY);
INSERT INTO word VALUES ('п'), ('при'), ('р'), ('о');
> changed 4
SELECT w FROM word WHERE w LIKE 'п%';
> п
> при

# Words.
CREATE TABLE post (id INTEGER PRIMARY KEY, title VARCHAR, body VARCHAR) SPLIT ON (2);
INSERT INTO post VALUES (1, 'Red Fox', 'runs fast'), (2, 'Foxglove', 'is red'), (3, NULL, 'slow, red');
> changed 3
CREATE SEARCH INDEX words ON post (title, body);
SELECT id FROM post WHERE MATCH(words, 'RED fox*') ORDER BY id;
> 1
> 2
SELECT /*+ NO_INDEX */ id FROM post WHERE MATCH(words, 'RED fox*') ORDER BY id;
> 1
> 2
SELECT id, MATCH(words, 'fast') FROM post WHERE NOT MATCH(words, 'slow') OR id = 3;
> 1 | true
> 2 | false
> 3 | false
SELECT id FROM post WHERE MATCH(words, '...');
SELECT id FROM post WHERE MATCH(word, 'red');
> not_found: no index named word on table post; did you mean words? (line 1, column 33)
