-- Adds to `gone` the copies, staged or stored, that bear a mark of learn.sql's. One row: how many.
INSERT INTO gone
WITH copies AS NOT MATERIALIZED (
    SELECT place, tweet_id, user_id, created_at, text, is_forgotten OR is_withdrawn AS is_barred
    FROM (
        SELECT rowid AS place, * FROM staged
        UNION ALL
        SELECT NULL, * FROM stored_copies WHERE $any_near
    )
    INNER JOIN authors USING (author)
    WHERE ($all_staged AND place IS NOT NULL)
        OR tweet_id IN (SELECT tweet_id FROM near)
        OR user_id IN (SELECT user_id FROM near)
),

named AS NOT MATERIALIZED (
    FROM copies INNER JOIN aliases USING (user_id) WHERE NOT is_barred
),

found AS (
    FROM copies WHERE is_barred
    UNION ALL BY NAME
    SELECT copies.*
    FROM copies
    INNER JOIN internal.forgotten AS marks ON marks.kind = 'tweet' AND marks.hash = sha256(tweet_id)
    UNION ALL BY NAME
    -- The other copies of a stored tweet.
    FROM copies
    WHERE place IS NULL AND tweet_id IN (SELECT tweet_id FROM gone WHERE place IS NULL)
    UNION ALL BY NAME
    SELECT named.*
    FROM named
    INNER JOIN internal.forgotten AS marks
        ON marks.kind IN ('content', 'nameless') AND marks.hash = sha256(made_id(alias, NULL::TIMESTAMPTZ, text))
    WHERE same_moment(created_at, posted_at) AND (marks.kind = 'nameless' OR NOT is_real(tweet_id))
    UNION ALL BY NAME
    -- Before schema 6, the time was part of the hash.
    SELECT named.*
    FROM named
    INNER JOIN internal.forgotten AS marks
        ON marks.kind = 'content' AND marks.posted_at IS NULL
        AND marks.hash = sha256(made_id(alias, created_at, text))
    WHERE created_at IS NOT NULL
    UNION ALL BY NAME
    SELECT numbered.* EXCLUDE (mark)
    FROM (
        SELECT *, unnest(number_marks(tweet_id, alias, created_at, text)) AS mark
        FROM named
        WHERE is_doubtful(tweet_id)
    ) AS numbered
    INNER JOIN internal.forgotten AS marks ON marks.kind = 'numbered' AND marks.hash = numbered.mark
)

SELECT place, tweet_id, user_id, created_at, text FROM found
EXCEPT
FROM gone;

SELECT count(*) AS copies FROM gone;
