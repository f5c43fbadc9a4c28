-- One row per tag of a user.
SELECT method, rank, tag, score, count, confidence, is_inferred
FROM user_tags
WHERE user_id = $user_id
ORDER BY method, rank;
