-- One row per user who is into $topic: by the usual minimum of evidence, or by $least tweets.
SELECT user_id, handle, topic, count AS tweets, weight AS share, rank AS tag_rank
FROM internal.evidence_for($topic)
WHERE coalesce(count >= $least::INTEGER, count > 1 OR rank IS NOT NULL);
