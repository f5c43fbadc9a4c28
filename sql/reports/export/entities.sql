-- One row per entity in a tweet.
FROM entities ORDER BY tweet_id, start_char;
