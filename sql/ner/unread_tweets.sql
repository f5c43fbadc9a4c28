-- One row per tweet that this model has not read in its present form.
-- First drops whatever came from another model, an older text or a tweet that is gone.
DELETE FROM internal.extracted AS done
WHERE done.model_digest != $model_digest OR NOT EXISTS (
    SELECT 1
    FROM tweets
    WHERE tweets.tweet_id = done.tweet_id AND md5_number_lower(tweets.text) = done.text_digest
);

DELETE FROM entities
WHERE tweet_id NOT IN (SELECT tweet_id FROM internal.extracted);

SELECT
    tweet_id,
    text
FROM tweets
ANTI JOIN internal.extracted USING (tweet_id)
-- One user's tweets share words, and features are computed once per distinct word of a batch.
ORDER BY user_id, tweet_id;
