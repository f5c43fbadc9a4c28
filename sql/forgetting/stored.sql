-- One row per id among $ids that is a stored tweet's, or that names a labelled text.
SELECT tweet_id AS id FROM tweets WHERE tweet_id IN (SELECT unnest($ids::VARCHAR[]))
UNION
SELECT name FROM internal.given_items
WHERE name IN (SELECT unnest($ids::VARCHAR[])) AND NOT is_doubtful(name);
