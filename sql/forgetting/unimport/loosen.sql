-- Drops the `undone` imports from the ledger. `loose` gets the ids that they gave a copy of, and
-- those of twins, which may be needed again.
CREATE OR REPLACE TEMP TABLE loose AS
SELECT given_id(tweet_id) AS id FROM internal.origins WHERE source IN (SELECT source FROM undone)
UNION
SELECT given_id(tweet_id)
FROM internal.variants
WHERE source IN (SELECT source FROM undone) OR tweet_id NOT IN (SELECT tweet_id FROM tweets);

DELETE FROM internal.origins WHERE source IN (SELECT source FROM undone);
DELETE FROM internal.variants WHERE source IN (SELECT source FROM undone);
DELETE FROM internal.sightings WHERE source IN (SELECT source FROM undone);
DELETE FROM internal.sources WHERE import_id IN (SELECT import_id FROM undone);
DELETE FROM imports WHERE import_id IN (SELECT import_id FROM undone);
DELETE FROM unreadable_records WHERE import_id IN (SELECT import_id FROM undone);

INSERT INTO internal.taken_back SELECT DISTINCT sha256 FROM undone;
