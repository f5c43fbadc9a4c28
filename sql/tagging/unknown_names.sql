-- One row per name in $names that is no user's handle or id.
SELECT name
FROM unnest($names::VARCHAR[]) AS given (name)
WHERE lower(ltrim(trim(name), '@')) NOT IN (SELECT lower(handle) FROM internal.accounts)
    AND name NOT IN (SELECT user_id FROM internal.accounts);
