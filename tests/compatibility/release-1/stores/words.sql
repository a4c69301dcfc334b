-- What release 1's program ran to write the store `words`, under ICU 72.1.
CREATE TABLE notes (id BIGINT PRIMARY KEY, body VARCHAR, done BOOLEAN) SPLIT ON (4);
CREATE SEARCH INDEX words ON notes (body);
CREATE SEARCH INDEX resting ON notes (body);
CREATE SEARCH INDEX open_words ON notes (body) WHERE NOT done;
CREATE LOCAL INDEX open_notes ON notes (body) WHERE NOT done;
INSERT INTO notes VALUES
  (1, 'the customer''s refund', FALSE),
  (2, 'it doesn’t start', TRUE),
  (3, 'Malmö station', FALSE),
  (4, 'write to ann@example.org', FALSE),
  (5, 'an oﬃce in İzmir', TRUE),
  (6, 'a customer in Malmö', TRUE);
ALTER INDEX resting ON notes UNUSABLE;
