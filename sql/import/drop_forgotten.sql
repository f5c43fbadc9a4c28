-- Takes forgotten users, and forgotten, deleted and edited tweets, out of the staged ones.
INSERT INTO internal.forgotten
SELECT 'tweet', sha256(tweet_id) FROM unwanted
UNION
-- A forgotten account may have come with a new handle, or a forgotten handle with its account.
SELECT 'user', sha256(unnest([author, handle_key(author, seen.handle)]))
FROM authors
INNER JOIN all_sightings AS seen ON seen.user_id = authors.author
WHERE is_forgotten AND seen.handle IS NOT NULL
EXCEPT
FROM internal.forgotten;

DELETE FROM staged WHERE author IN (SELECT author FROM authors WHERE is_forgotten);

-- The first test spares hashing every tweet when there is nothing to compare with.
DELETE FROM staged
WHERE $any_tweets AND sha256(tweet_id) IN (SELECT hash FROM internal.forgotten WHERE kind = 'tweet');

-- A copy that has lost its id, or gained one, is known by its content.
DELETE FROM staged
USING authors
WHERE $any_content
    AND authors.author = staged.author
    AND sha256(made_id(authors.handle, staged.created_at, staged.text))
    IN (SELECT hash FROM internal.forgotten WHERE kind = 'content');
