CREATE TABLE t (k VARCHAR(3) PRIMARY KEY, n INTEGER NOT NULL DEFAULT 7, s VARCHAR);
CREATE UNIQUE LOCAL INDEX one_s ON t (s);

# UPSERT merges, and a short list fills the leading columns.
UPSERT INTO t VALUES ('a', 1, 'x'), ('b', 2, 'y'), ('c');
> changed 3
UPSERT INTO t (s, k) VALUES (NULL, 'a');
> changed 1
UPSERT INTO t VALUES ('b', 20);
> changed 1
SELECT * FROM t;
> a | 1 | NULL
> b | 20 | y
> c | 7 | NULL

# A statement that fails changes nothing.
INSERT INTO t VALUES ('d', 4), ('a', 1);
> constraint: table t already has a row with the key ('a')
INSERT INTO t VALUES ('d', 4, 'y');
> constraint: duplicate value ('y') in unique index one_s of table t: rows ('b') and ('d')
INSERT INTO t VALUES ('d', 4), ('long', 5);
> out_of_range: column k of table t: 'long' does not fit VARCHAR(3) (line 1, column 33)
INSERT INTO t VALUES ('d', 2.5);
> out_of_range: column n of table t: 2.5 does not fit INTEGER (line 1, column 28)
INSERT INTO t VALUES ('d', 'four');
> type_mismatch: column n of table t is INTEGER, not VARCHAR (line 1, column 28)
INSERT INTO t VALUES ('d', NULL);
> constraint: column n of table t cannot be NULL
INSERT INTO t (n) VALUES (1);
> constraint: column k of table t cannot be NULL
INSERT INTO t (k, n) VALUES ('d');
> invalid_argument: values: 1, but columns: 2 (line 1, column 30)
INSERT INTO t VALUES ('d', 1, 's', 't');
> invalid_argument: values: 4, but columns: 3 (line 1, column 36)
INSERT INTO t (k, K) VALUES ('d', 'e');
> invalid_argument: column K is named twice (line 1, column 19)
UPDATE t SET n = 100 / (n - 7);
> out_of_range: division by zero in 100 / 0 (line 1, column 22)
UPDATE t SET s = 'same';
> constraint: duplicate value ('same') in unique index one_s of table t: rows ('a') and ('b')
UPDATE t SET n = 'a' WHERE FALSE;
> type_mismatch: column n of table t is INTEGER, not VARCHAR (line 1, column 18)
UPDATE t SET k = 'z';
> unsupported: key column k cannot be updated; insert a new row and delete the old one (line 1, column 14)
SELECT * FROM t;
> a | 1 | NULL
> b | 20 | y
> c | 7 | NULL

INSERT INTO t VALUES ('a', 50), ('d', 4) ON DUPLICATE KEY IGNORE;
> changed 1
UPSERT INTO t VALUES ('a', 0), ('e', 0), ('e', 0) ON DUPLICATE KEY UPDATE n = n + 1, s = k || n;
> changed 3
UPSERT INTO t (n) VALUES (0) ON DUPLICATE KEY IGNORE;
> constraint: key column k of table t needs a value
SELECT * FROM t;
> a | 2 | a1
> b | 20 | y
> c | 7 | NULL
> d | 4 | NULL
> e | 1 | e0

# A statement does not meet its own rows.
INSERT INTO t (k, n) SELECT k || k, n FROM t WHERE n < 5;
> changed 3
UPDATE t SET n = n + 10 WHERE n < 100 AND k IN (SELECT k FROM t WHERE LENGTH(k) = 2);
> changed 3
DELETE FROM t WHERE LENGTH(k) = 1 LIMIT 3;
> changed 3
DELETE FROM t WHERE k = 'too long';
UPDATE t SET n = 0 WHERE k = 'zz';
UPDATE t SET n = 0 WHERE k = 'd' AND n > 100;
SELECT * FROM t;
> aa | 12 | NULL
> b | 20 | y
> dd | 14 | NULL
> e | 1 | e0
> ee | 11 | NULL
