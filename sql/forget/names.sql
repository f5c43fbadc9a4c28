-- One row per handle or id that `users_gone` have been known by.
SELECT DISTINCT unnest([coalesce(seen.handle, seen.user_id), seen.user_id]) AS name
FROM all_sightings AS seen
INNER JOIN authors ON authors.author = seen.user_id
WHERE authors.user_id IN (SELECT user_id FROM users_gone)
    OR authors.author IN (SELECT user_id FROM users_gone);
