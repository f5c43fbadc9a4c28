-- Keeps a hash of each mark by which another copy of what is `gone` would be known:
--   tweet     its id, unless that is doubtful
--   numbered  a doubtful id, with its author and its opening or time
--   content   its author and text, for copies without a real id; nameless, if it had none itself
--   text      its wording alone, for labelled texts
-- A forgotten user's copies are known by their author. A withdrawn user may come back.
INSERT INTO internal.forgotten BY NAME
WITH chosen AS (
    FROM gone
    INNER JOIN aliases USING (user_id)
    WHERE user_id NOT IN (SELECT user_id FROM authors WHERE is_forgotten OR is_withdrawn)
),

texts AS (
    SELECT text FROM gone
    UNION
    SELECT text FROM crowd_items WHERE tweet_id IN (SELECT tweet_id FROM gone WHERE place IS NULL)
)

SELECT 'tweet' AS kind, sha256(tweet_id) AS hash, NULL::TIMESTAMPTZ AS posted_at
FROM gone
WHERE NOT is_doubtful(tweet_id) AND user_id NOT IN (SELECT user_id FROM authors WHERE is_withdrawn)
UNION
SELECT 'numbered', unnest(number_marks(tweet_id, alias, created_at, text)), NULL
FROM chosen
WHERE is_doubtful(tweet_id)
UNION
SELECT
    CASE WHEN is_real(tweet_id) THEN 'content' ELSE 'nameless' END,
    sha256(made_id(alias, NULL::TIMESTAMPTZ, text)),
    created_at
FROM chosen
UNION
SELECT 'text', sha256(wording(text)), NULL FROM texts
EXCEPT
SELECT kind, hash, posted_at FROM internal.forgotten;
