-- One row per user drawn for a study: a seeded sample of the English users with enough tweets.
SELECT user_id, handle, usable_tweets, entropy, rank_stddev
FROM users
WHERE is_english
    AND usable_tweets >= $fewest_tweets
    AND (len($among) = 0 OR list_contains($among::VARCHAR[], user_id))
ORDER BY md5($seed::VARCHAR || user_id)
LIMIT $users;
