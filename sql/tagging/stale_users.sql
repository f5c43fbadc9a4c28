-- One row per user whose tags are missing or out of date, with the fingerprint they will get.
-- The sum of the tweets' hashes does not depend on their order.
CREATE TEMP TABLE stale_users AS
WITH current AS (
    SELECT
        user_id,
        count(*) AS tweet_count,
        min(rowid) AS first_row,
        sum(hash(tweet_id, created_at, kind, text)) AS contents
    FROM tweets
    GROUP BY user_id
),

stamped AS (
    SELECT user_id, handle, tweet_count, first_row, hash(contents, handle, $recipe) AS fingerprint
    FROM current
    INNER JOIN internal.accounts USING (user_id)
)

SELECT
    stamped.*,
    -- From 0 to 1, in the order of storage. Equal stretches of it hold equally many tweets.
    (sum(tweet_count) OVER (ORDER BY first_row) - tweet_count) / sum(tweet_count) OVER () AS place
FROM stamped
ANTI JOIN internal.user_scores USING (user_id, fingerprint);

-- One row: how much there is to do. Users who are gone still weigh on every IDF.
SELECT
    count(*) AS users,
    coalesce(sum(tweet_count), 0)::BIGINT AS tweets,
    (SELECT count(*) FROM internal.user_scores ANTI JOIN tweets USING (user_id)) AS gone
FROM stale_users;
