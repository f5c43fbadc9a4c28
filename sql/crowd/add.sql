-- Enters one source's labels in the ledger, after changes.sql. A file gives all that it holds, so
-- that they outlast another file's being taken back. The page, which is read again and again, gives
-- what has changed.
CREATE OR REPLACE TEMP TABLE entry AS
SELECT coalesce(max(number), 0) + 1 AS number, $file::VARCHAR IS NOT NULL AS is_file
FROM crowd_imports;

INSERT INTO internal.given_answers BY NAME
SELECT number, new_answers.* FROM new_answers, entry
WHERE is_file OR (item_id, worker) IN (SELECT (item_id, worker) FROM changed_answers);

INSERT INTO internal.given_gold BY NAME
SELECT number, new_gold.* FROM new_gold, entry
WHERE is_file OR item_id IN (SELECT item_id FROM changed_gold);

INSERT INTO internal.given_items BY NAME
SELECT
    number,
    new_items.* REPLACE (
        position + (SELECT coalesce(max(position) + 1, 0) FROM internal.given_items) AS position
    )
FROM new_items, entry
WHERE is_file
    OR item_id IN (SELECT item_id FROM changed_answers UNION SELECT item_id FROM changed_gold);

INSERT INTO crowd_imports
SELECT number, $source, $file, $sha256, now()
FROM entry
WHERE is_file OR EXISTS (FROM changed_answers) OR EXISTS (FROM changed_gold);

DELETE FROM crowd_problems WHERE source = $source;

INSERT INTO crowd_problems
SELECT $source, location, problem FROM new_problems;
