-- Drops the `undone` imports of labels from the ledger.
DELETE FROM internal.given_items WHERE number IN (SELECT number FROM undone);
DELETE FROM internal.given_answers WHERE number IN (SELECT number FROM undone);
DELETE FROM internal.given_gold WHERE number IN (SELECT number FROM undone);
DELETE FROM crowd_imports WHERE number IN (SELECT number FROM undone);
DELETE FROM crowd_problems WHERE source NOT IN (SELECT name FROM crowd_imports);
