-- What release 1's program ran to write the store `decimals`.
-- To it, each quotient or product below 10^-13 was 0.

CREATE TABLE rate (id BIGINT PRIMARY KEY, a DECIMAL(20,1), b BIGINT, x DECIMAL(20,12)) SPLIT ON (3);
INSERT INTO rate VALUES
  (1, 1, 30000000000000, 0.000000000025),
  (2, 1, 4, 0.5),
  (3, 0, 5, 0),
  (4, -2, 70000000000000, -0.000000000004);
CREATE LOCAL INDEX quotient ON rate (a / b);
CREATE INDEX there_and_back ON rate (a / b * b);
CREATE LOCAL INDEX positive ON rate (b) WHERE a / b > 0;
CREATE INDEX squared ON rate (b) WHERE x * x > 0;
CREATE INDEX folded ON rate (b) WHERE x >= 1.0 / 30000000000000;
CREATE UNIQUE INDEX one_b ON rate (b) WHERE a / b <> 0;
CREATE UNIQUE LOCAL INDEX one_ratio ON rate (b / (a + 3));
CREATE INDEX twice_folded ON rate (b) WHERE x >= (0.5 + 0.5) / 30000000000000;
CREATE INDEX resting ON rate (CAST(a / b AS DOUBLE));
ALTER INDEX resting ON rate UNUSABLE;
CREATE INDEX exact ON rate (a * b + x, b / 2, b / 2e0);

-- Neither of these indexes can take its table's rows once the quotients are not 0.
CREATE TABLE clash (id BIGINT PRIMARY KEY, a DECIMAL(20,1), b BIGINT);
INSERT INTO clash VALUES (1, 1, 30000000000000), (2, 1, 30000000000000);
CREATE UNIQUE INDEX repeated ON clash (b) WHERE a / b > 0;
CREATE LOCAL INDEX too_large ON clash (a / b * b * b * b);
