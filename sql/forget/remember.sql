-- Keeps the hashes by which later imports and fetches know what to leave out.
INSERT INTO internal.forgotten
WITH gone AS (
    SELECT authors.user_id, authors.author, seen.handle
    FROM authors
    INNER JOIN all_sightings AS seen ON seen.user_id = authors.author
    WHERE authors.user_id IN (SELECT user_id FROM users_gone)
)

SELECT CASE WHEN if_only_handle(user_id) IS NULL THEN 'user' ELSE 'handle' END, sha256(author)
FROM gone
UNION
SELECT 'user', sha256(handle_key(author, handle))
FROM gone
-- Not a handle that has since passed to someone else.
WHERE handle IS NOT NULL AND handle_key(author, handle) NOT IN (
    SELECT handle_key(user_id, handle) FROM authors WHERE user_id NOT IN (SELECT user_id FROM gone)
)
UNION
SELECT kind, sha256(key) FROM other_keys
EXCEPT
FROM internal.forgotten;
