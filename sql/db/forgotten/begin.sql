-- Remembers the `unwanted` ids, and every name that a forgotten user has now been seen under.
INSERT INTO internal.forgotten (kind, hash)
WITH seen AS (
    SELECT author, handle_key(author, all_sightings.handle) AS handle
    FROM authors
    INNER JOIN all_sightings ON all_sightings.user_id = authors.author
    WHERE is_forgotten
)

SELECT CASE cause WHEN 'edited' THEN 'edited' ELSE 'tweet' END, sha256(tweet_id) FROM unwanted
UNION
SELECT 'user', sha256(author) FROM seen
UNION
SELECT 'user', sha256(handle)
FROM seen
-- Not a handle that has since passed to someone else.
WHERE handle NOT IN (SELECT handle_key(user_id, handle) FROM authors WHERE NOT is_forgotten)
    AND handle IS NOT NULL
EXCEPT
SELECT kind, hash FROM internal.forgotten;

-- One row per name by which a copy's author may be known in another file.
CREATE OR REPLACE TEMP TABLE aliases AS
SELECT DISTINCT authors.user_id, lower(coalesce(seen.handle, seen.user_id)) AS alias
FROM authors
INNER JOIN all_sightings AS seen ON seen.user_id = authors.author;

-- One row per copy that must go. `place` is its row in `staged`, or NULL if it is stored.
CREATE OR REPLACE TEMP TABLE gone (
    place BIGINT, tweet_id VARCHAR, user_id VARCHAR, created_at TIMESTAMPTZ, text VARCHAR
);

-- Stored tweets were all allowed a moment ago, so only those of these ids and users can have changed.
CREATE OR REPLACE TEMP VIEW near AS
SELECT tweet_id, NULL::VARCHAR AS user_id FROM unwanted WHERE cause = 'deleted'
UNION
SELECT NULL, user_id FROM authors WHERE is_forgotten OR is_withdrawn
UNION
SELECT tweet_id, user_id FROM gone;

-- An edited tweet gives way to its new version. Nothing else of it is forgotten.
DELETE FROM staged
USING internal.forgotten AS marks
WHERE marks.kind = 'edited' AND marks.hash = sha256(staged.tweet_id);

-- One row: whether there is anything to look for, and whether among the stored tweets.
SELECT
    EXISTS (FROM internal.forgotten) OR EXISTS (FROM near) AS is_needed,
    EXISTS (FROM near) AS any_near;
