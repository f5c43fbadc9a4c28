-- Brings stored tweets up to date with `authors`. One row per user whose key is replaced.
CREATE OR REPLACE TEMP TABLE renamed AS
SELECT accounts.user_id AS old_id, authors.user_id AS new_id
FROM internal.accounts
INNER JOIN authors ON authors.author = accounts.user_id
WHERE authors.user_id != accounts.user_id
    AND authors.user_id NOT IN (SELECT user_id FROM internal.accounts);

UPDATE tweets
SET user_id = authors.user_id, handle = authors.handle
FROM authors
WHERE authors.author = coalesce(tweets.source_author, tweets.user_id)
    AND (authors.user_id != tweets.user_id OR authors.handle != tweets.handle);

FROM renamed;
