-- One row: which of $ids are stored tweets, and whether the workspace has been tagged.
SELECT
    (SELECT coalesce(list(tweet_id), []) FROM tweets WHERE tweet_id IN (SELECT unnest($ids::VARCHAR[]))) AS ids,
    EXISTS (FROM internal.user_scores) AS has_tags;
