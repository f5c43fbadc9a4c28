-- One row per handle that is spelled nearly like $name, three at most.
SELECT handle, jaro_winkler_similarity(lower(handle), lower($name)) AS likeness
FROM users
WHERE likeness > 0.85
ORDER BY likeness DESC, handle
LIMIT 3;
