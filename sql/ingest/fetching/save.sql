-- Stores how far each of `accounts_read` has been read, and what `tried` handles ran into.
DELETE FROM internal.followed WHERE user_id IN (SELECT user_id FROM accounts_read);

INSERT INTO internal.followed SELECT user_id, $platform, state FROM accounts_read;

DELETE FROM fetch_problems
WHERE platform = $platform
    AND (lower(handle) IN (SELECT lower(handle) FROM tried) OR user_id IN (SELECT user_id FROM tried));

INSERT INTO fetch_problems
SELECT user_id, handle, $platform, problem, now()
FROM tried
WHERE problem IS NOT NULL;
