CREATE TABLE t (a CHAR(2) NOT NULL, b SMALLINT, c DOUBLE PRECISION NULL, d DECIMAL, key DATE DEFAULT '2024-01-01'
  CONSTRAINT pk PRIMARY KEY (a, b DESC)) SALT_BUCKETS=2 max_region_bytes=1000000;
CREATE TABLE IF NOT EXISTS T (x INTEGER PRIMARY KEY);
CREATE TABLE T (x INTEGER PRIMARY KEY);
> already_exists: a table named T already exists (line 1, column 14)
CREATE UNIQUE LOCAL INDEX i ON t (c DESC, ABS(d)) INCLUDE (key) WHERE c > 0;
CREATE INDEX IF NOT EXISTS i ON t (b);
CREATE INDEX j ON t (KEY) INCLUDE (c) SALT_BUCKETS=4;
ALTER TABLE t ADD COLUMN e BOOLEAN DEFAULT TRUE;
ALTER TABLE t ADD IF NOT EXISTS e BOOLEAN;
ALTER TABLE t SET MAX_REGION_BYTES=2000000;
ALTER INDEX j ON t DISABLE;
SHOW CREATE TABLE t;
> CREATE TABLE t (a VARCHAR(2) NOT NULL, b INTEGER NOT NULL, c DOUBLE, d DECIMAL(38,10), key DATE DEFAULT DATE '2024-01-01', e BOOLEAN DEFAULT TRUE, PRIMARY KEY (a, b DESC)) SALT_BUCKETS=2, MAX_REGION_BYTES=2000000;
> CREATE UNIQUE LOCAL INDEX i ON t (c DESC, ABS(d)) INCLUDE (key) WHERE c > 0;
> CREATE INDEX j ON t (key) INCLUDE (c) SALT_BUCKETS=4;
> ALTER INDEX j ON t DISABLE;
ALTER INDEX j ON t USABLE;
> refused: index j is DISABLED, so it cannot become ACTIVE; rebuild it (line 1, column 13)
ALTER INDEX j ON t REBUILD;
ALTER INDEX IF EXISTS k ON t REBUILD;
ALTER INDEX k ON t REBUILD;
> not_found: no index named k on table t (line 1, column 13)
ALTER TABLE t DROP COLUMN c;
> notice: dropped index i, which used column c
ALTER TABLE t DROP COLUMN IF EXISTS c;
ALTER TABLE t SPLIT AT (1, 'm');
ALTER TABLE t SPLIT AT (1, 'm');
> already_exists: a region of table t already starts at (1, 'm') (line 1, column 25)
ALTER TABLE t MERGE AT (1, 'm');
SHOW CREATE TABLE t;
> CREATE TABLE t (a VARCHAR(2) NOT NULL, b INTEGER NOT NULL, d DECIMAL(38,10), key DATE DEFAULT DATE '2024-01-01', e BOOLEAN DEFAULT TRUE, PRIMARY KEY (a, b DESC)) SALT_BUCKETS=2, MAX_REGION_BYTES=2000000;
> CREATE INDEX j ON t (key) SALT_BUCKETS=4;

CREATE TABLE u (x INTEGER PRIMARY KEY DESC, y INTEGER);
CREATE UNCOVERED INDEX j ON u (y);
DROP INDEX j;
> invalid_argument: tables t and u both have an index named j; say which with ON (line 1, column 12)
DROP INDEX j ON u;
DROP INDEX j;
DROP INDEX j;
> not_found: no index named j (line 1, column 12)
DROP INDEX IF EXISTS j ON u;
DROP TABLE IF EXISTS v CASCADE;
SHOW TABLES;
> t
> u

# What is wrong, and where.
CREATE TABLE v (x INTEGER PRIMARY KEY, y INTEGER PRIMARY KEY);
> invalid_argument: a table has one PRIMARY KEY; write one of several columns as PRIMARY KEY (a, b) (line 1, column 50)
CREATE TABLE v (x INTEGER, PRIMARY KEY (y));
> not_found: no column named y (line 1, column 41)
CREATE TABLE v (x INTEGR PRIMARY KEY);
> unsupported: the type INTEGR is not supported; did you mean INTEGER? (line 1, column 19)
CREATE TABLE v (x DECIMAL(39,2) PRIMARY KEY);
> invalid_argument: DECIMAL(39,2) is not a type: the precision is from 1 to 38, and the scale at most the precision (line 1, column 19)
CREATE TABLE v (x VARCHAR(0) PRIMARY KEY);
> invalid_argument: a type cannot have the size 0 (line 1, column 27)
CREATE TABLE v (x INTEGER PRIMARY KEY DEFAULT 'a');
> type_mismatch: 'a' is of type VARCHAR, not INTEGER (line 1, column 47)
CREATE TABLE v (x INTEGER PRIMARY KEY) SALT_BUCKET=2;
> invalid_argument: no table option named SALT_BUCKET; did you mean SALT_BUCKETS? (line 1, column 40)
CREATE TABLE v (x INTEGER PRIMARY KEY) SALT_BUCKETS=257;
> limit_exceeded: SALT_BUCKETS is at most 256 (line 1, column 53)
CREATE TABLE v (x INTEGER PRIMARY KEY) MULTI_TENANT=2;
> invalid_argument: MULTI_TENANT needs true or false, not 2 (line 1, column 53)
ALTER TABLE u SET SALT_BUCKETS=2;
> refused: SALT_BUCKETS is fixed when a table is created (line 1, column 19)
CREATE INDEX k ON u (y + ?);
> invalid_argument: parameters in the statement: 1, but values given: 0
CREATE INDEX k ON u (y) WHERE y IN (SELECT 1);
> invalid_argument: a subquery is not allowed here (line 1, column 37)
CREATE INDEX k ON u (y) WHERE y;
> type_mismatch: WHERE needs a BOOLEAN, not INTEGER (line 1, column 31)
SELEC 1;
> syntax: unexpected SELEC; did you mean SELECT? (line 1, column 1)
SELECT * FORM u;
> syntax: unexpected FORM; did you mean FROM? (line 1, column 10)
SELECT x FORM u;
> syntax: unexpected u; did you mean FROM? (line 1, column 15)
SELECT 'é', FROM u;
> syntax: unexpected FROM; expected an expression (line 1, column 13)
SELECT x FROM u ORDER x;
> syntax: unexpected x; expected BY (line 1, column 23)
SELECT 1; SELECT 2;
> syntax: only one statement can be run at a time (line 1, column 11)
SELECT 'open;
> syntax: a quotation is never closed (line 1, column 8)
SELECT 1 /* open;
> syntax: a comment is never closed (line 1, column 10)
SELECT 1x;
> syntax: a number is malformed (line 1, column 8)

# What regiondb lacks is refused by name.
CREATE TABLE v (x INTEGER PRIMARY KEY, y VARCHAR ARRAY);
> unsupported: arrays are not supported (line 1, column 50)
