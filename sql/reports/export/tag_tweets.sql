-- One row per interest and tweet behind it.
FROM tag_tweets ORDER BY user_id, rank, tweet_id;
