# Any type.
SELECT NULLIF(1, 1), NULLIF(1, 2), NULLIF(1, NULL), NULLIF(NULL, 1), NULLIF(NULL, NULL), NULLIF(2, 2.0), NULLIF(1.50, 2);
> NULL | 1 | 1 | NULL | NULL | NULL | 1.50
SELECT NULLIF(NULL, 1) + 1, -NULLIF(3, 4) / 2, NULLIF(DATE '2024-02-29', '2024-02-29'), IFNULL(NULL, 2), COALESCE(NULL, 1, 1.5);
> NULL | -1 | NULL | 2 | 1.0
SELECT GREATEST(1, 2.5, 2, 0, -1, 2), LEAST('b', 'a', 'c'), LEAST(1, NULL), GREATEST(DATE '2024-02-29', '2024-01-01');
> 2.5 | a | NULL | 2024-02-29
SELECT NULLIF(1, 'a');
> type_mismatch: cannot compare BIGINT with VARCHAR (line 1, column 18)
SELECT IFNULL(1, 2, 3);
> invalid_argument: IFNULL does not take 3 arguments (line 1, column 8)
SELECT HASH(1) = HASH(1.0), RAND() BETWEEN 0 AND 1, RAND(5) = RAND(5), RAND(5) = RAND(6), RAND() = RAND();
> true | true | true | false | false
SELECT REGEXP_SPLIT('a,b', ',');
> unsupported: arrays are not supported, and so neither is REGEXP_SPLIT (line 1, column 8)
SELECT ROW_NUMBER() OVER (ORDER BY 1);
> unsupported: window functions are not supported, and so neither is ROW_NUMBER (line 1, column 8)

# Text.
SELECT UPPER('istanbul'), UPPER('istanbul', 'tr_TR'), LOWER('ISPARTA'), LOWER('ISPARTA', 'tr_TR'), UPPER('a', NULL);
> ISTANBUL | İSTANBUL | isparta | ısparta | NULL
SELECT UPPER('a', 'nowhere');
> invalid_argument: 'nowhere' is not a locale; write one such as 'en_US' (line 1, column 19)
SELECT TRIM(' a ') || '.', LTRIM('  a ') || '.', RTRIM(' a  ') || '.', LTRIM('  ') || RTRIM('  ') || '.', LENGTH('né'), SUBSTR('naïve', -3, 2);
> a. | a . |  a. | . | 2 | ïv
SELECT INSTR('naïve', 've'), INSTR('abc', 'x'), INSTR('abc', ''), INSTR('', 'a'), REVERSE('naïve😀'), REVERSE('');
> 4 | 0 | 1 | 0 | 😀evïan | 
SELECT REPLACE('banana', 'an', 'é'), REPLACE('aaa', 'aa', 'a'), REPLACE('abc', 'b'), REPLACE('abc', '', 'x');
> bééa | aa | ac | abc
SELECT LPAD('7', 3, '0'), LPAD('é', 6, 'äb'), RPAD('é', 6, 'äb'), LPAD('naïve', 3), LPAD('a', 3), LPAD('a', -1), LPAD('a', 3, '');
> 007 | äbäbäé | éäbäbä | naï |   a |  | a
SELECT LPAD('a', 9223372036854775807, '😀');
> limit_exceeded: a computed value has more than 33554432 bytes (line 1, column 8)
SELECT LENGTH(REPLACE(LPAD('', 10000), ' ', LPAD('', 10000)));
> limit_exceeded: a computed value has more than 33554432 bytes (line 1, column 15)
SELECT LENGTH(ENCODE(DECODE(LPAD('', 20000000, '0'), 'HEX') || DECODE(LPAD('', 20000000, '0'), 'HEX'), 'HEX'));
> limit_exceeded: a computed value has more than 33554432 bytes (line 1, column 15)
SELECT COLLATION_KEY('ä', 'de_DE') < COLLATION_KEY('z', 'de_DE'), COLLATION_KEY('ä', 'sv_SE') < COLLATION_KEY('z', 'sv_SE');
> true | false
SELECT COLLATION_KEY('é', 'fr', FALSE, 0) = COLLATION_KEY('E', 'fr', FALSE, 0), COLLATION_KEY('e', 'fr') = COLLATION_KEY('E', 'fr'), COLLATION_KEY('e', 'fr', TRUE) = COLLATION_KEY('E', 'fr');
> true | false | true
SELECT COLLATION_KEY('一', 'zh_TW_STROKE') < COLLATION_KEY('波', 'zh_TW_STROKE'), COLLATION_KEY('一', 'zh_TW_PINYIN') < COLLATION_KEY('波', 'zh_TW_PINYIN');
> true | false
SELECT COLLATION_KEY('a', 'en', FALSE, 4);
> out_of_range: COLLATION_KEY takes a strength from 0 to 3, and a decomposition from 0 to 2 (line 1, column 8)
SELECT 'Éclair' ILIKE 'éC%', 'abc' NOT ILIKE 'A_C', 'a%' ILIKE 'AX%' ESCAPE 'X', NULL ILIKE 'a';
> true | false | true | NULL
SELECT 1 ILIKE 'a';
> type_mismatch: LOWER needs text, not BIGINT (line 1, column 8)
SELECT LTRIM(1);
> type_mismatch: LTRIM needs text, not BIGINT (line 1, column 14)

# Regular expressions.
SELECT REGEXP_SUBSTR('ab-cd-ef', '[^-]+'), REGEXP_SUBSTR('😀b-cd-ef', '[^-]+', 3), REGEXP_SUBSTR('ab-cd-ef', '[^-]+', -2), REGEXP_SUBSTR('ab', '\d'), REGEXP_SUBSTR('ab', '.', 9);
> ab | cd | ef | NULL | NULL
SELECT REGEXP_REPLACE('a1b22', '\d+', '#'), REGEXP_REPLACE('a1b22', '\d'), REGEXP_REPLACE('ann lee', '(\w+) (\w+)', '$2, $1 \$'), REGEXP_REPLACE('ab', '', '-');
> a#b# | ab | lee, ann $ | -a-b-
SELECT REGEXP_LIKE('abc', 'a.c'), REGEXP_LIKE('abcd', 'a.c'), REGEXP_LIKE('ABC', '(?i)abc');
> true | false | true
SELECT REGEXP_SUBSTR(NULL, '(');
> invalid_argument: '(' is not a valid regular expression: U_REGEX_MISMATCHED_PAREN (line 1, column 28)
SELECT REGEXP_REPLACE('a', 'a', '$1');
> invalid_argument: '$1' is not a valid replacement: U_INDEX_OUTOFBOUNDS_ERROR (line 1, column 8)
SELECT REGEXP_LIKE('a', LPAD('', 10001));
> limit_exceeded: a regular expression, format or name has more than 10000 bytes (line 1, column 25)

# Numbers.
SELECT ABS(-2), SIGN(-0.1), SIGN(0), SIGN(2e0), MOD(-7, 3), MOD(7.5, 2), ROUND(2.5), ROUND(-2.345, 2);
> 2 | -1 | 0 | 1 | -1 | 1.5 | 3 | -2.35
SELECT CEIL(2.01), CEIL(-2.99), FLOOR(2.99), FLOOR(-2.01), TRUNC(-1.5), CEIL(2.341, 2), FLOOR(2.349, 2), CEIL(2.50, 1), CEIL(101, -2), FLOOR(-101, -2), FLOOR(5, -50);
> 3 | -2 | 2 | -3 | -2 | 2.35 | 2.34 | 2.5 | 200 | -200 | 0
SELECT CEIL(2.01e0), FLOOR(-2.01e0), CEIL(1.1e0, 1), FLOOR(0.29e0, 2), CEIL(1e-300), FLOOR(1e300) = 1e300, FLOOR(CAST('Infinity' AS DOUBLE));
> 3 | -3 | 1.1 | 0.29 | 1 | true | Infinity
SELECT CEIL(9223372036854775807, -1);
> out_of_range: CEIL(9223372036854775807, -1) overflows BIGINT (line 1, column 8)
SELECT CEIL(5, -50);
> out_of_range: CEIL(5, -50) overflows BIGINT (line 1, column 8)
SELECT SQRT(2.25), CBRT(-27), POWER(2, 10), EXP(0), LN(1), LOG(1000), LOG(8, 2), LOG(125, 5), SIN(0), COS(PI()), TAN(0);
> 1.5 | -3 | 1024 | 1 | 0 | 3 | 3 | 3 | 0 | -1 | 0
SELECT SQRT(-1);
> out_of_range: SQRT(-1) is not defined (line 1, column 8)
SELECT LN(0);
> out_of_range: LN(0) is out of the range of DOUBLE (line 1, column 8)
SELECT LOG(2, 0);
> out_of_range: LOG(2, 0) is not defined (line 1, column 8)
SELECT POWER(10, 400);
> out_of_range: POWER(10, 400) is out of the range of DOUBLE (line 1, column 8)

# Arithmetic on times.
SELECT DATE '2024-02-28' + 2, 1 + DATE '2023-12-31', DATE '2024-03-01' - 1, DATE '2024-03-01' + 0.25, TIMESTAMP '2024-03-01 08:00' - 1.0 / 24, DATE '2024-03-01' + NULL;
> 2024-03-01 | 2024-01-01 | 2024-02-29 | 2024-03-01T06:00:00Z | 2024-03-01T07:00:00Z | NULL
SELECT DATE '2024-03-01' - DATE '2023-03-01', TIMESTAMP '2024-03-01 12:00' - DATE '2024-03-03', NULL - DATE '2024-03-01';
> 366 | -1.5 | NULL
SELECT DATE '9999-12-31' + 1;
> out_of_range: DATE '9999-12-31' + 1 is outside the years 1 to 9999 (line 1, column 26)
SELECT DATE '2024-03-01' - 9223372036854775807;
> out_of_range: DATE '2024-03-01' - 9223372036854775807 is outside the years 1 to 9999 (line 1, column 26)
SELECT DATE '2024-03-01' + DATE '2024-03-01';
> type_mismatch: + needs a number, not DATE (line 1, column 8)
SELECT 1 - DATE '2024-03-01';
> type_mismatch: - needs a number, not DATE (line 1, column 12)

# Parts of times.
SELECT YEAR('1969-12-31 23:58:59.9'), MONTH('1969-12-31 23:58:59.9'), DAYOFMONTH('1969-12-31 23:58:59.9'), HOUR('1969-12-31 23:58:59.9'), MINUTE('1969-12-31 23:58:59.9'), SECOND('1969-12-31 23:58:59.9');
> 1969 | 12 | 31 | 23 | 58 | 59
SELECT DAYOFYEAR(DATE '2024-12-31'), DAYOFWEEK(DATE '2024-12-29'), WEEK(DATE '2024-12-29'), WEEK(DATE '2024-12-30'), WEEK(DATE '2021-01-03'), WEEK(DATE '0001-01-01'), HOUR(DATE '2024-12-31');
> 366 | 7 | 52 | 1 | 53 | 1 | 0
SELECT YEAR(1);
> type_mismatch: YEAR needs a DATE or TIMESTAMP, not BIGINT (line 1, column 13)
SELECT CURRENT_DATE() = CAST(NOW() AS DATE), CURRENT_TIME() = NOW();
> true | true
SELECT ROUND(TIME '2024-02-29 08:00:00.0005'), ROUND(TIMESTAMP '2024-02-29 08:15', 'MINUTE', 30), ROUND(TIMESTAMP '2024-02-29 08:29', 'hour'), FLOOR(TIMESTAMP '1969-12-31 23:00', 'DAY'), CEIL(TIMESTAMP '2024-02-29 08:00', 'HOUR');
> 2024-02-29T08:00:00.001Z | 2024-02-29T08:30:00Z | 2024-02-29T08:00:00Z | 1969-12-31T00:00:00Z | 2024-02-29T08:00:00Z
SELECT TRUNC(DATE '2024-02-29', 'WEEK'), TRUNC(DATE '2024-05-29', 'MONTH', 3), CEIL(DATE '2024-12-02', 'MONTH'), ROUND(DATE '2024-07-03', 'YEAR'), FLOOR(DATE '2024-02-28', 'DAY', 7), ROUND(DATE '2024-02-28', 'MINUTE', 30);
> 2024-02-26 | 2024-04-01 | 2025-01-01 | 2025-01-01 | 2024-02-22 | 2024-02-28
SELECT CEIL(DATE '9999-12-02', 'MONTH');
> out_of_range: TIMESTAMP '10000-01-01 00:00:00' does not fit TIMESTAMP (line 1, column 8)
SELECT FLOOR(DATE '2024-02-28', 'HOUR', 7);
> type_mismatch: TIMESTAMP '2024-02-27 20:00:00' does not fit DATE, which has no time of day; use TIMESTAMP (line 1, column 8)
SELECT FLOOR(DATE '2024-02-28', 'DAY', 0);
> out_of_range: a multiple of DAY is from 1 to 3652425, not 0 (line 1, column 8)
SELECT FLOOR(DATE '2024-02-28', 'FORTNIGHT');
> invalid_argument: 'FORTNIGHT' is not a unit of time: MILLISECOND, SECOND, MINUTE, HOUR, DAY, WEEK, MONTH or YEAR (line 1, column 33)
SELECT ROUND(NULL, 'DAY'), CEIL(NULL, 2);
> NULL | NULL
SELECT ROUND(NOW(), 2);
> type_mismatch: ROUND needs text, not BIGINT (line 1, column 21)
SELECT ROUND('a');
> type_mismatch: ROUND needs a number, not VARCHAR (line 1, column 14)
SELECT CONVERT_TZ(TIMESTAMP '2024-07-01 12:00:00.000001', 'UTC', 'Europe/Prague'), CONVERT_TZ(DATE '2024-01-01', 'Asia/Kolkata', 'GMT-1');
> 2024-07-01T14:00:00.000001Z | 2023-12-31T17:30:00Z
SELECT TIMEZONE_OFFSET('America/New_York', '2024-03-10 06:59'), TIMEZONE_OFFSET('America/New_York', '2024-03-10 07:00');
> -300 | -240
SELECT TIMEZONE_OFFSET('local', NULL);
> invalid_argument: 'local' is not a time zone; write one such as 'UTC', 'GMT+1' or 'Europe/Prague' (line 1, column 24)

# To and from text.
SELECT TO_CHAR(TIMESTAMP '2024-02-29 20:05:06.789'), TO_CHAR(TIMESTAMP '2024-02-29 20:05:06.789', 'EEE d MMMM yy, h:mm:ss.SSS a Z'), TO_CHAR(DATE '0001-01-01'), TO_CHAR(DATE '1582-10-10', 'yyyy-MM-dd');
> 2024-02-29 20:05:06 | Thu 29 February 24, 8:05:06.789 PM +0000 | 0001-01-01 00:00:00 | 1582-10-10
SELECT TO_CHAR(1234567.8915), TO_CHAR(-5, '000'), TO_CHAR(0.256e0, '0.0%'), TO_CHAR(12345678901234567890123456.5, '0.00'), TO_CHAR(NULL);
> 1,234,567.892 | -005 | 25.6% | 12345678901234567890123456.50 | NULL
SELECT TO_CHAR(DATE '2024-02-29', 'yyyy ii');
> invalid_argument: 'yyyy ii' is not a valid format of a time: U_INVALID_FORMAT_ERROR (line 1, column 35)
SELECT TO_CHAR(TRUE);
> type_mismatch: TO_CHAR needs a DATE or TIMESTAMP, not BOOLEAN (line 1, column 16)
SELECT TO_DATE('2024-2-9'), TO_TIME('2024-02-09 8:5:3.5'), TO_TIMESTAMP('2024-02-09T08:00:00.000001+01:00');
> 2024-02-09T00:00:00Z | 2024-02-09T08:05:03.500Z | 2024-02-09T07:00:00.000001Z
SELECT TO_DATE('Thu, 29 Feb 2024 03:05:06 PST', 'EEE, d MMM yyyy HH:mm:ss z'), TO_DATE('2024-07-01', 'yyyy-MM-dd', 'Europe/Prague'), TO_DATE('2024-07-01', 'yyyy-MM-dd'), TO_DATE('1/2/69', 'd/M/yy'), TO_DATE('1/2/70', 'd/M/yy'), TO_DATE('15821010', 'yyyyMMdd');
> 2024-02-29T11:05:06Z | 2024-06-30T22:00:00Z | 2024-07-01T00:00:00Z | 2069-02-01T00:00:00Z | 1970-02-01T00:00:00Z | 1582-10-10T00:00:00Z
SELECT TO_DATE('2023-2-29');
> type_mismatch: '2023-2-29' is not a valid TIMESTAMP (line 1, column 8)
SELECT TO_DATE('2023-02-29', 'yyyy-MM-dd');
> type_mismatch: '2023-02-29' is not a time in the format 'yyyy-MM-dd' (line 1, column 8)
SELECT TO_DATE('2023-02-28 10:00', 'yyyy-MM-dd');
> type_mismatch: '2023-02-28 10:00' is not a time in the format 'yyyy-MM-dd' (line 1, column 8)
SELECT TO_DATE('12023', 'yyyy');
> out_of_range: '12023' does not fit TIMESTAMP (line 1, column 8)
SELECT TO_NUMBER('-1,234.5'), TO_NUMBER('$12.30', '\u00A4#.##'), TO_NUMBER('15%', '#%'), TO_NUMBER('1234567890123456789012.5'), TO_NUMBER(TIMESTAMP '1970-01-01 00:00:01.5');
> -1234.5000000000 | 12.3000000000 | 0.1500000000 | 1234567890123456789012.5000000000 | 1500
SELECT TO_NUMBER('12 apples');
> type_mismatch: '12 apples' is not a number in the format '#,##0.###' (line 1, column 8)
SELECT TO_NUMBER('1E99');
> out_of_range: '1E+99' does not fit DECIMAL(38,10) (line 1, column 8)

# A DATE has no time of day.
CREATE TABLE diary (day DATE PRIMARY KEY, time TIMESTAMP, within INTEGER, ilike VARCHAR);
UPSERT INTO diary VALUES (TO_DATE('2024-02-29'), TO_DATE('2024-02-29 08:00:00'), 1, 'A');
> changed 1
UPSERT INTO diary VALUES (TO_DATE('2024-02-29 08:00:00'));
> type_mismatch: column day of table diary: TIMESTAMP '2024-02-29 08:00:00' does not fit DATE, which has no time of day; use TIMESTAMP (line 1, column 27)
UPSERT INTO diary VALUES ('2024-02-29 08:00:00');
> out_of_range: column day of table diary: '2024-02-29 08:00:00' does not fit DATE, which has no time of day; use TIMESTAMP (line 1, column 27)
SELECT DATE '2024-02-29 08:00:00';
> out_of_range: '2024-02-29 08:00:00' does not fit DATE, which has no time of day; use TIMESTAMP (line 1, column 13)
SELECT time, within within, ilike FROM diary time WHERE day = TO_DATE('2024-02-29') AND ilike ILIKE 'a';
> 2024-02-29T08:00:00Z | 1 | A
SELECT COUNT(*) within GROUP BY 'a';
> 1

# Bytes.
SELECT OCTET_LENGTH('né'), OCTET_LENGTH(X'00ff'), GET_BYTE(X'01fe', 1), GET_BIT(X'01fe', 0), GET_BIT(X'01fe', 8), GET_BIT(X'01fe', 15);
> 3 | 2 | 254 | 1 | 0 | 1
SELECT SET_BYTE(X'0102', 1, 511), SET_BIT(X'0100', 9, 1), SET_BIT(X'ff', 0, 2), INVERT(X'00f1'), INVERT(5);
> 01ff | 0102 | fe | ff0e | -6
SELECT GET_BYTE(X'01', 1);
> out_of_range: X'01' has no byte 1; the first is 0 (line 1, column 8)
SELECT SET_BIT(X'01', -1, 1);
> out_of_range: X'01' has no bit -1; the first is 0 (line 1, column 8)
SELECT MD5(''), MD5(X'616263'), MD5(LPAD('', 56, 'a')), MD5(LPAD('', 200, 'a')), MD5(1) = MD5('1');
> d41d8cd98f00b204e9800998ecf8427e | 900150983cd24fb0d6963f7d28e17f72 | 3b0c8ac703f828b04c6c197006d17218 | 887f30b43b2867f4a9accceee7d16e6c | true
SELECT ENCODE(0, 'BASE62'), ENCODE(3843, 'base62'), ENCODE(-62, 'BASE62'), ENCODE(-9223372036854775808, 'BASE62'), ENCODE(X'00ff', 'HEX'), DECODE('00Ff', 'HEX');
> 0 | zz | -10 | -AzL8n0Y58m8 | 00ff | 00ff
SELECT ENCODE(1, 'HEX');
> invalid_argument: the encoding of an integer is 'BASE62', not 'HEX' (line 1, column 8)
SELECT DECODE('0g', 'HEX');
> invalid_argument: '0g' is not hex (line 1, column 8)

# Aggregates.
CREATE TABLE pay (id INTEGER PRIMARY KEY, team VARCHAR, name VARCHAR, amount INTEGER);
UPSERT INTO pay VALUES (1, 'a', 'ann', 10), (2, 'a', 'bob', 20), (3, 'a', 'cy', 20), (4, 'a', NULL, 50), (5, 'a', 'di', NULL), (6, 'b', 'ed', 7), (7, 'c', 'flo', NULL);
> changed 7
SELECT COUNT(amount), SUM(amount), MIN(amount), MAX(amount), AVG(amount), APPROX_COUNT_DISTINCT(amount), APPROX_COUNT_DISTINCT(*) FROM pay;
> 5 | 107 | 7 | 50 | 21.4 | 4 | 7
SELECT team, VAR_POP(amount), VAR_SAMP(amount), STDDEV_POP(amount), STDDEV_SAMP(amount), VAR_POP(amount + 1e15), VAR_SAMP(DISTINCT amount / 10) FROM pay GROUP BY team;
> a | 225 | 300 | 15 | 17.320508075688775 | 225 | 4.333333333333333
> b | 0 | NULL | 0 | NULL | 0 | NULL
> c | NULL | NULL | NULL | NULL | NULL | NULL
SELECT team, PERCENTILE_CONT(0.9) WITHIN GROUP (ORDER BY amount), PERCENTILE_CONT(0.9) WITHIN GROUP (ORDER BY amount DESC), PERCENTILE_DISC(0.25) WITHIN GROUP (ORDER BY amount ASC), PERCENTILE_DISC(0) WITHIN GROUP (ORDER BY name DESC) FROM pay GROUP BY team;
> a | 41 | 13 | 10 | di
> b | 7 | 7 | 7 | ed
> c | NULL | NULL | NULL | flo
SELECT team, PERCENT_RANK(20) WITHIN GROUP (ORDER BY amount), PERCENT_RANK(15) WITHIN GROUP (ORDER BY amount DESC) FROM pay GROUP BY team;
> a | 0.25 | 0.75
> b | 1 | 0
> c | NULL | NULL
SELECT team, FIRST_VALUE(name) WITHIN GROUP (ORDER BY amount), FIRST_VALUE(name) WITHIN GROUP (ORDER BY amount NULLS LAST), LAST_VALUE(name) WITHIN GROUP (ORDER BY amount), NTH_VALUE(name, 2) WITHIN GROUP (ORDER BY amount DESC) FROM pay GROUP BY team;
> a | di | ann | NULL | cy
> b | ed | ed | ed | NULL
> c | flo | flo | flo | NULL
SELECT PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY amount), LAST_VALUE(id) WITHIN GROUP (ORDER BY id), STDDEV_POP(id) FROM pay WHERE id > 9;
> NULL | NULL | NULL
SELECT PERCENTILE_CONT(1.5) WITHIN GROUP (ORDER BY amount) FROM pay;
> out_of_range: PERCENTILE_CONT needs a fraction from 0 to 1, not 1.5 (line 1, column 8)
SELECT PERCENTILE_CONT(id) WITHIN GROUP (ORDER BY amount) FROM pay;
> invalid_argument: PERCENTILE_CONT needs a number that is the same for all rows (line 1, column 24)
SELECT PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY name) FROM pay;
> type_mismatch: PERCENTILE_CONT needs a number, not VARCHAR (line 1, column 52)
SELECT NTH_VALUE(name, 0) WITHIN GROUP (ORDER BY amount) FROM pay;
> out_of_range: NTH_VALUE counts from 1, not 0 (line 1, column 8)
SELECT NTH_VALUE(name) WITHIN GROUP (ORDER BY amount) FROM pay;
> invalid_argument: NTH_VALUE takes 2 arguments (line 1, column 8)
SELECT SUM(id) WITHIN GROUP (ORDER BY amount) FROM pay;
> syntax: SUM does not take WITHIN GROUP (line 1, column 8)
SELECT FIRST_VALUES(name, 2) WITHIN GROUP (ORDER BY amount) FROM pay;
> unsupported: arrays are not supported, and so neither is FIRST_VALUES (line 1, column 8)
SELECT FIRST_VALUE(name) OVER (ORDER BY amount) FROM pay;
> unsupported: FIRST_VALUE needs WITHIN GROUP (ORDER BY ...); window functions are not supported (line 1, column 8)
SELECT SUM(id) OVER (ORDER BY amount) FROM pay;
> unsupported: window functions are not supported (line 1, column 21)

# In indexes.
CREATE TABLE event (id INTEGER PRIMARY KEY, url VARCHAR, seen TIMESTAMP) VERSIONS=2;
CREATE INDEX by_host ON event (REGEXP_SUBSTR(url, '[^/]+'), ROUND(seen, 'HOUR')) WHERE YEAR(seen + 1) = 2024;
CREATE SEARCH INDEX words ON event (url);
UPSERT INTO event VALUES (1, 'a.org/x', '2023-12-31 10:40'), (2, 'a.org/y', '2024-12-31 10:00'), (3, 'b.org', '2024-05-05');
> changed 3
SELECT id, ROW_TIME() = PHOENIX_ROW_TIMESTAMP() FROM event WHERE MATCH(words, 'y');
> 2 | true
SELECT id, SEARCH_SCORE(words, 'y') > 0 FROM event WHERE SEARCH(words, 'y OR b.org') ORDER BY id;
> 2 | true
> 3 | false
SHOW CREATE TABLE event;
> CREATE TABLE event (id INTEGER NOT NULL, url VARCHAR, seen TIMESTAMP, PRIMARY KEY (id)) VERSIONS=2;
> CREATE INDEX by_host ON event (REGEXP_SUBSTR(url, '[^/]+'), ROUND(seen, 'HOUR')) WHERE YEAR(seen + 1) = 2024;
> CREATE SEARCH INDEX words ON event (url);
CREATE INDEX stale ON event (id) WHERE seen > NOW();
> invalid_argument: NOW is not deterministic, so it cannot be in a definition or a precondition (line 1, column 14)
CREATE INDEX stale ON event (id + RAND(1));
> invalid_argument: RAND is not deterministic, so it cannot be in a definition or a precondition (line 1, column 14)
CREATE INDEX broken ON event (REGEXP_SUBSTR(url, '['));
> invalid_argument: '[' is not a valid regular expression: U_REGEX_MISSING_CLOSE_BRACKET (line 1, column 50)
