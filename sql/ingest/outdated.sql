-- One row per tweet that was taken out, and not put back as it was.
SELECT tweet_id, user_id
FROM taken_out
ANTI JOIN (
    SELECT tweet_id, user_id, hash(text) AS text_hash FROM tweets SEMI JOIN taken_out USING (tweet_id)
) USING (tweet_id, user_id, text_hash);
