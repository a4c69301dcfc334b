CREATE TABLE shop.sale (id INTEGER PRIMARY KEY, f.item VARCHAR(9), qty INTEGER, price DECIMAL(6,2), day DATE);
INSERT INTO shop.sale VALUES (1, 'tea', 2, 3.5, '2024-01-01'), (2, 'jam', 1, 4, '2024-01-02'),
  (3, 'tea', 5, 3.25, '2024-01-02'), (4, NULL, NULL, NULL, NULL), (5, 'jam', 1, 4.1, '2024-01-03');

# Names.
SELECT ID, qty  *  2, price AS "unit price", s.item thing FROM SHOP.SALE s WHERE id = 1 -- columns
;
SELECT sale.id, shop.sale.qty, f.item, sale.f.item, sale.* FROM shop.sale LIMIT 1;
SELECT other.id FROM shop.sale;
SELECT qty,
       prise FROM shop.sale;
SELECT * FROM shop.sales;
SELECT *;

# Order and slices.
SELECT id, qty FROM shop.sale ORDER BY qty DESC, 1 DESC;
SELECT id, -qty AS qty FROM shop.sale ORDER BY qty NULLS LAST, id LIMIT 2 OFFSET 3;
SELECT id FROM shop.sale ORDER BY id OFFSET 1 ROW FETCH NEXT 2 ROWS ONLY;
SELECT id FROM shop.sale LIMIT 0;
SELECT id FROM shop.sale LIMIT -1;
SELECT id FROM shop.sale ORDER BY 2;

# Groups.
SELECT COUNT(*), COUNT(qty), COUNT(DISTINCT qty), SUM(qty * price), AVG(qty), AVG(price), MIN(day), MAX(item)
  FROM shop.sale -- columns
;
SELECT COUNT(*), SUM(qty), MAX(id) FROM shop.sale WHERE id > 9;
SELECT item, COUNT(*) FROM shop.sale WHERE id > 9 GROUP BY item;
SELECT UPPER(item) AS name, SUM(qty) AS total FROM shop.sale GROUP BY name HAVING total > 1 ORDER BY total DESC;
SELECT DISTINCT COUNT(*) FROM shop.sale GROUP BY day ORDER BY 1 DESC;
SELECT DISTINCT item FROM shop.sale ORDER BY LENGTH(item) DESC, item DESC;
SELECT DISTINCT item FROM shop.sale ORDER BY qty;
SELECT item, qty FROM shop.sale GROUP BY item;
SELECT id FROM shop.sale WHERE COUNT(*) > 1;
SELECT SUM(COUNT(*)) FROM shop.sale;
SELECT SUM(item) FROM shop.sale;

# Sums are exact until the end.
CREATE TABLE big (id INTEGER PRIMARY KEY, n BIGINT, x DOUBLE);
INSERT INTO big VALUES (1, 9223372036854775807, 1e100), (2, 5, 1), (3, -9223372036854775807, -1e100);
SELECT SUM(n), SUM(x) FROM big;
SELECT SUM(n) FROM big WHERE id < 3;

# Subqueries.
SELECT id FROM shop.sale WHERE qty IN (SELECT id FROM big) AND price < (SELECT MAX(price) FROM shop.sale);
SELECT COUNT(*) FROM big WHERE id NOT IN (SELECT qty FROM shop.sale);
SELECT id FROM big WHERE (id, n) IN (SELECT id - 1, qty FROM shop.sale);
SELECT EXISTS (SELECT * FROM big), (SELECT id FROM big WHERE id = 9);
SELECT (SELECT id FROM big);
SELECT id FROM big WHERE id IN (SELECT id, n FROM big);
SELECT id FROM big b WHERE EXISTS (SELECT * FROM shop.sale WHERE id = b.id);

# Several decimals can equal one double.
CREATE TABLE fine (d DECIMAL(30,20) PRIMARY KEY);
INSERT INTO fine VALUES (1), (1.00000000000000000001), (1.1);
SELECT COUNT(*) FROM fine WHERE d = 1e0;
SELECT COUNT(*) FROM fine WHERE d > 1e0;

# A prefix of LIKE whose last byte cannot be raised.
CREATE TABLE word (w VARCHAR PRIMARY KEY);
INSERT INTO word VALUES ('п'), ('при'), ('р'), ('о');
SELECT w FROM word WHERE w LIKE 'п%';

# Words.
CREATE TABLE post (id INTEGER PRIMARY KEY, title VARCHAR, body VARCHAR) SPLIT ON (2);
INSERT INTO post VALUES (1, 'Red Fox', 'runs fast'), (2, 'Foxglove', 'is red'), (3, NULL, 'slow, red');
CREATE SEARCH INDEX words ON post (title, body);
SELECT id FROM post WHERE MATCH(words, 'RED fox*') ORDER BY id;
SELECT /*+ NO_INDEX */ id FROM post WHERE MATCH(words, 'RED fox*') ORDER BY id;
SELECT id, MATCH(words, 'fast') FROM post WHERE NOT MATCH(words, 'slow') OR id = 3;
SELECT id FROM post WHERE MATCH(words, '...');
SELECT id FROM post WHERE MATCH(word, 'red');
