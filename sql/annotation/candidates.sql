-- One row per tweet in a random sample of those that could go to workers.
WITH sampled AS (
    SELECT
        tweet_id,
        text,
        hash(tweet_id, $seed) AS lot
    FROM tweets
    ANTI JOIN (SELECT user_id FROM users WHERE NOT is_english) AS foreign_users USING (user_id)
    ANTI JOIN taken USING (text)
    WHERE length(text) <= $longest
    ORDER BY lot
    LIMIT $count
)

SELECT
    tweet_id,
    text
FROM sampled
ORDER BY lot;
