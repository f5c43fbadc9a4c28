-- One row for each of the largest communities.
SELECT community, name, users, tags FROM communities ORDER BY community LIMIT $limit;
