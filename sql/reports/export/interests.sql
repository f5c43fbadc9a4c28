-- One row per user and interest, in its commonest spelling: the user's own might be theirs alone.
SELECT tags.user_id, named.tag
FROM internal.tags AS tags
INNER JOIN internal.interest_names AS named USING (key)
WHERE tags.method = 'interests';
