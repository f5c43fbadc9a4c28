-- One row per user, method and rank.
FROM user_tags ORDER BY lower(handle), user_id, method <> 'interests', method, rank;
