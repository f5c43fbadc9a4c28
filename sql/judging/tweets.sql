-- One row per tweet of the given users, oldest first.
SELECT user_id, kind, text
FROM tweets
WHERE user_id IN (SELECT unnest($user_ids::VARCHAR[]))
ORDER BY created_at, tweet_id;
