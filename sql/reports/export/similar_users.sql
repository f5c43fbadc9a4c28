-- One row per user and similar user.
FROM similar_users ORDER BY user_id, rank;
