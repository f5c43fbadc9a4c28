-- One row per member of a community.
SELECT
    members.handle AS user,
    string_agg(tag, ', ' ORDER BY rank) AS interests,
    count(*) OVER () AS total
FROM community_members AS members
LEFT JOIN user_tags AS tags ON members.user_id = tags.user_id AND method = 'interests' AND rank <= 5
WHERE community = $community
GROUP BY members.user_id, members.handle
ORDER BY lower(members.handle), members.user_id
LIMIT $limit;
