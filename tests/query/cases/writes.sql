CREATE TABLE t (k VARCHAR(3) PRIMARY KEY, n INTEGER NOT NULL DEFAULT 7, s VARCHAR);
CREATE UNIQUE LOCAL INDEX one_s ON t (s);

# UPSERT merges, and a short list fills the leading columns.
UPSERT INTO t VALUES ('a', 1, 'x'), ('b', 2, 'y'), ('c');
UPSERT INTO t (s, k) VALUES (NULL, 'a');
UPSERT INTO t VALUES ('b', 20);
SELECT * FROM t;

# A statement that fails changes nothing.
INSERT INTO t VALUES ('d', 4), ('a', 1);
INSERT INTO t VALUES ('d', 4, 'y');
INSERT INTO t VALUES ('d', 4), ('long', 5);
INSERT INTO t VALUES ('d', 2.5);
INSERT INTO t VALUES ('d', 'four');
INSERT INTO t VALUES ('d', NULL);
INSERT INTO t (n) VALUES (1);
INSERT INTO t (k, n) VALUES ('d');
INSERT INTO t VALUES ('d', 1, 's', 't');
INSERT INTO t (k, K) VALUES ('d', 'e');
UPDATE t SET n = 100 / (n - 7);
UPDATE t SET s = 'same';
UPDATE t SET n = 'a' WHERE FALSE;
UPDATE t SET k = 'z';
SELECT * FROM t;

INSERT INTO t VALUES ('a', 50), ('d', 4) ON DUPLICATE KEY IGNORE;
UPSERT INTO t VALUES ('a', 0), ('e', 0), ('e', 0) ON DUPLICATE KEY UPDATE n = n + 1, s = k || n;
UPSERT INTO t (n) VALUES (0) ON DUPLICATE KEY IGNORE;
SELECT * FROM t;

# A statement does not meet its own rows.
INSERT INTO t (k, n) SELECT k || k, n FROM t WHERE n < 5;
UPDATE t SET n = n + 10 WHERE n < 100 AND k IN (SELECT k FROM t WHERE LENGTH(k) = 2);
DELETE FROM t WHERE LENGTH(k) = 1 LIMIT 3;
DELETE FROM t WHERE k = 'too long';
UPDATE t SET n = 0 WHERE k = 'zz';
UPDATE t SET n = 0 WHERE k = 'd' AND n > 100;
SELECT * FROM t;
