-- Drops whatever came from another model, an older text or a tweet that is gone.
DELETE FROM internal.extracted AS done
WHERE done.model_digest != $model_digest OR NOT EXISTS (
    SELECT 1
    FROM tweets
    WHERE tweets.tweet_id = done.tweet_id AND md5_number_lower(tweets.text) = done.text_digest
);

DELETE FROM entities
WHERE tweet_id NOT IN (SELECT tweet_id FROM internal.extracted);

DELETE FROM internal.held_entities
WHERE tweet_id NOT IN (SELECT tweet_id FROM internal.extracted);

-- One row: how many tweets are left to read.
SELECT (SELECT count(*) FROM tweets) - (SELECT count(*) FROM internal.extracted);
