-- One row per user whose tweets were read for interests, in the columns of interested.sql.
SELECT user_id, handle, '' AS topic, 0 AS tweets, 0.0::DOUBLE AS share, NULL::INTEGER AS tag_rank
FROM users
WHERE usable_tweets > 0;
