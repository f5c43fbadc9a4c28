-- One row per community.
FROM communities ORDER BY community;
