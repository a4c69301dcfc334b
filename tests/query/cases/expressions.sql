# Arithmetic and literals.
SELECT 7 / 2, -7 / 2, -7 % 3, 1 + 2 * 3, - - 4, 1.5 * 2, 1.5 + 1e0, .5, 1 / 3.0;
> 3 | -3 | -1 | 7 | 4 | 3.0 | 2.5 | 0.5 | 0.333333333333
SELECT 9223372036854775807, -9223372036854775808, 9223372036854775808 -- columns
;
> column 9223372036854775807: BIGINT
> column -9223372036854775808: BIGINT
> column 9223372036854775808: DECIMAL(19,0)
> 9223372036854775807 | -9223372036854775808 | 9223372036854775808
SELECT 9223372036854775807 + 1;
> out_of_range: 9223372036854775807 + 1 overflows BIGINT (line 1, column 28)
SELECT 1 / 0;
> out_of_range: division by zero in 1 / 0 (line 1, column 10)
SELECT CASE WHEN TRUE THEN 1 ELSE 1 / 0 END, COALESCE(2, 1 / 0);
> 1 | 2
SELECT 'it''s', X'00fF', DATE '2024-02-29', TIMESTAMP '2024-02-29 08:00:00.001', '' IS NULL;
> it's | 00ff | 2024-02-29 | 2024-02-29T08:00:00.001Z | false
SELECT DATE '2023-02-29';
> type_mismatch: '2023-02-29' is not a valid DATE (line 1, column 13)
SELECT X'0';
> invalid_argument: '0' is not hex: it has an odd length (line 1, column 8)

# Three-valued logic.
SELECT NULL AND FALSE, NULL AND TRUE, NULL OR TRUE, NOT NULL, NULL = NULL, 'a' || NULL;
> false | NULL | true | NULL | NULL | NULL
SELECT 1 IN (1, NULL), 1 IN (2, NULL), 1 NOT IN (2, NULL), NULL IN (), 1 BETWEEN NULL AND 0;
> true | NULL | NULL | false | false
SELECT (1, 2) < (1, 3), (1, NULL) < (2, 0), (NULL, 1) < (1, 2), (NULL, 1) = (1, 2), (1, 2) != (1, 2);
> true | true | NULL | false | false
SELECT (NULL, 2) IN ((1, 1), (3, 2)), (NULL, 2) IN ((1, 1), (3, 3)), (1, 2) IN ((NULL, 2), (3, 3));
> NULL | false | NULL
SELECT 1 = 1.0, 9007199254740993 > 9007199254740992e0, DATE '2024-01-02' > '2024-01-01 23:00:00';
> true | true | true

# Text.
SELECT UPPER('straße'), LOWER('ÀB'), LENGTH('héé'), LENGTH(X'c3a9'), TRIM('  a b ') || 1 || TRUE;
> STRASSE | àb | 3 | 2 | a b1true
SELECT SUBSTR('héllo', 2), SUBSTR('héllo', 2, 2), SUBSTR('héllo', -2), SUBSTR('héllo', 0, 2),
  SUBSTR('héllo', 3, -2), SUBSTR('héllo', 9223372036854775807, 9223372036854775807) = '';
> éllo | él | lo | h | hé | true
SELECT 'abc' LIKE 'a%', 'abc' LIKE 'A%', 'é' LIKE '_', 'abab' LIKE '%ab', 'ab' LIKE 'ab%b', '' LIKE '%';
> true | false | true | true | false | true
SELECT 'a%' LIKE 'a\%', 'ab' LIKE 'a\%', 'a\b' LIKE 'a\b', 'a_' LIKE 'a!_' ESCAPE '!', 'a\b' LIKE 'a\%' ESCAPE '';
> true | false | true | true | true
SELECT 'a' LIKE 'a' ESCAPE 'xy';
> invalid_argument: the ESCAPE of LIKE must be one character (line 1, column 12)

# Functions and conversions.
SELECT ABS(-2), ABS(-1.50), ROUND(2.5), ROUND(-1.255, 2), ROUND(1250, -2), ROUND(2.5e0);
> 2 | 1.50 | 3 | -1.26 | 1300 | 3
SELECT CAST(2.9 AS INTEGER), CAST('12' AS BIGINT), CAST(1.005 AS DECIMAL(4,2)), CAST(1 AS VARCHAR);
> 2 | 12 | 1.01 | 1
SELECT CAST('abc' AS VARCHAR(2));
> out_of_range: 'abc' does not fit VARCHAR(2) (line 1, column 8)
SELECT COALESCE(NULL, 1, 2.50), CASE 2 WHEN 1 THEN 'a' WHEN 2 THEN 'b' END, CASE WHEN FALSE THEN 1 END -- columns
;
> column COALESCE(NULL, 1, 2.50): DECIMAL(38,2)
> column CASE 2 WHEN 1 THEN 'a' WHEN 2 THEN 'b' END: VARCHAR
> column CASE WHEN FALSE THEN 1 END: BIGINT
> 1.00 | b | NULL

# Indexes store hashes, so these can never change.
SELECT HASH('a'), HASH(1), HASH(0.5), HASH(NULL);
> 8314517215945369359 | 1719861150632230039 | 3374572422739619608 | NULL
SELECT HASH(1) = HASH(1.00), HASH(1) = HASH(1e0), HASH(0.1) = HASH(1e-1), HASH(0e0) = HASH(-0e0),
  HASH(DATE '2024-01-01') = HASH(TIMESTAMP '2024-01-01 00:00:00'), HASH(1) = HASH(2);
> true | true | true | true | true | false

# Types are checked before any row is read.
SELECT 1 = 'a';
> type_mismatch: cannot compare BIGINT with VARCHAR (line 1, column 12)
SELECT 1 + 'a';
> type_mismatch: + needs a number, not VARCHAR (line 1, column 12)
SELECT 1 WHERE 1;
> type_mismatch: WHERE needs a BOOLEAN, not BIGINT (line 1, column 16)
SELECT UPPER(1);
> type_mismatch: UPPER needs text, not BIGINT (line 1, column 14)
SELECT CASE WHEN TRUE THEN 1 ELSE 'a' END;
> type_mismatch: CASE cannot give both BIGINT and VARCHAR (line 1, column 35)
SELECT (1, 2);
> type_mismatch: a row value can only be compared (line 1, column 8)
SELECT (1, 2) = (1, 2, 3);
> type_mismatch: cannot compare 2 values with 3 (line 1, column 17)
SELECT SUBSTR('a');
> invalid_argument: SUBSTR does not take 1 argument (line 1, column 8)
SELECT LENGHT('a');
> not_found: no function named LENGHT; did you mean LENGTH? (line 1, column 8)
