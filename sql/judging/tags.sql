-- One row per top-ten tag of the given users.
SELECT user_id, method, rank, tag
FROM user_tags
WHERE rank <= 10 AND user_id IN (SELECT unnest($user_ids::VARCHAR[]));
