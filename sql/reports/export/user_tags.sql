-- One row per user, method and rank.
SELECT user_id, handle, method, rank, tag, score, count, confidence, concept_id, is_inferred
FROM user_tags
ORDER BY user_id, method, rank;
