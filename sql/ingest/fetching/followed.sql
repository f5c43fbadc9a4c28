-- One row per followed account on $platform.
SELECT user_id, state::VARCHAR AS state
FROM internal.followed
WHERE platform = $platform
ORDER BY user_id;
