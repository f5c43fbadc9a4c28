-- One row per user with that id or handle. A handle can be taken on several platforms.
SELECT *
FROM users
WHERE user_id = $name OR lower(handle) = lower($name)
ORDER BY platform, user_id;
