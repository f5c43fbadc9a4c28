-- Deletes the copies that are `gone`. A doubtful id has then done its work: the next file's row 1
-- is another tweet.
DELETE FROM internal.forgotten
WHERE kind = 'tweet' AND hash IN (SELECT sha256(tweet_id) FROM gone WHERE is_doubtful(tweet_id));

DELETE FROM staged WHERE rowid IN (SELECT place FROM gone);

-- One row per tweet of which copies were stored.
SELECT DISTINCT tweet_id, user_id FROM gone WHERE place IS NULL;
