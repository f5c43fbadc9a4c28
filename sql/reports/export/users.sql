-- One row per user, with their community.
SELECT users.*, community
FROM users
LEFT JOIN community_members USING (user_id)
ORDER BY user_id;
