-- Sets aside each tweet with a made-up id that is also stored under its real one.
CREATE OR REPLACE TEMP TABLE twins AS
SELECT made.tweet_id
FROM tweets AS made
SEMI JOIN tweets AS real
    ON real.user_id = made.user_id
    AND real.text = made.text
    AND NOT starts_with(real.tweet_id, 'made:')
    AND same_moment(real.created_at, made.created_at)
WHERE starts_with(made.tweet_id, 'made:');

INSERT INTO internal.variants
FROM stored_copies WHERE tweet_id IN (FROM twins)
EXCEPT
FROM internal.variants;

INSERT INTO taken_out SELECT tweet_id, user_id, hash(text) FROM tweets SEMI JOIN twins USING (tweet_id);

DELETE FROM tweets WHERE tweet_id IN (FROM twins);
DELETE FROM internal.origins WHERE tweet_id IN (FROM twins);
