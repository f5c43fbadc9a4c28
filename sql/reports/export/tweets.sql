-- One row per tweet.
SELECT tweet_id, user_id, handle, created_at, kind, text
FROM tweets
ORDER BY user_id, created_at, tweet_id;
