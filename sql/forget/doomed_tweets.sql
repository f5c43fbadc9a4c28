-- Remembers the `chosen` tweets by content, for copies that come back without their id.
INSERT INTO internal.forgotten
SELECT 'content', sha256(unnest([made_id(handle, created_at, text), made_id(handle, NULL::TIMESTAMPTZ, text)]))
FROM tweets
SEMI JOIN chosen USING (tweet_id)
EXCEPT
FROM internal.forgotten;

-- One row per stored tweet that is chosen, or is by one of `users_gone`.
SELECT tweet_id, user_id
FROM tweets
WHERE tweet_id IN (SELECT tweet_id FROM chosen) OR user_id IN (SELECT user_id FROM users_gone);
