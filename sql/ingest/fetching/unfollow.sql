-- One row per account that is no longer followed.
DELETE FROM internal.followed
WHERE platform = $platform AND list_contains($handles, lower(state ->> 'handle'))
RETURNING user_id;
