-- `authors`: one row per author as a source gave it, with the user whom it stands for.
-- It depends only on the set of sightings, so the order of files makes no difference.
CREATE OR REPLACE TEMP TABLE all_sightings AS
SELECT user_id, handle, max(seen_at) AS seen_at
FROM (FROM internal.sightings UNION ALL FROM staged_sightings)
GROUP BY ALL;

CREATE OR REPLACE TEMP TABLE authors AS
-- A handle belongs to the account that was last seen with it.
WITH owners AS (
    SELECT handle_key(user_id, handle) AS author, user_id
    FROM all_sightings
    WHERE handle IS NOT NULL AND if_only_handle(user_id) IS NULL
    QUALIFY row_number() OVER (PARTITION BY author ORDER BY seen_at DESC NULLS LAST, user_id) = 1
),

-- Forgotten before their account was known, so they cover the account that turns up with them.
forgotten_handles AS (
    SELECT hash FROM internal.forgotten WHERE kind = 'handle'
),

resolved AS (
    SELECT
        seen.user_id AS author,
        coalesce(owners.user_id, seen.user_id) AS user_id,
        seen.handle,
        seen.seen_at
    FROM all_sightings AS seen
    LEFT JOIN owners ON owners.author = seen.user_id
),

named AS (
    SELECT
        author,
        user_id,
        first_value(coalesce(handle, user_id)) OVER (
            PARTITION BY user_id ORDER BY handle IS NULL, seen_at DESC NULLS LAST, handle
        ) AS handle,
        sha256(author) IN (SELECT hash FROM internal.forgotten WHERE kind IN ('user', 'handle'))
        OR sha256(user_id) IN (SELECT hash FROM internal.forgotten WHERE kind = 'user')
        OR user_id IN (SELECT user_id FROM owners WHERE sha256(author) IN (FROM forgotten_handles))
            AS is_forgotten,
        list_contains($withdrawn::VARCHAR[], user_id) AS is_withdrawn
    FROM resolved
)

SELECT DISTINCT * FROM named;
