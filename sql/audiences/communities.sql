-- One row per community, largest first.
SELECT community, users, category, array_to_string(tags[1:5], ', ') AS tags, count(*) OVER () AS total
FROM communities
ORDER BY community
LIMIT $limit;
