-- Stores each staged tweet that has no other copy.
INSERT INTO tweets
SELECT
    staged.tweet_id,
    authors.user_id,
    authors.handle,
    staged.created_at,
    staged.kind,
    staged.text,
    if_only_handle(staged.author)
FROM staged
ANTI JOIN repeated ON given_id(staged.tweet_id) = repeated.id
INNER JOIN authors USING (author);

INSERT INTO internal.origins
SELECT tweet_id, source
FROM staged
ANTI JOIN repeated ON given_id(staged.tweet_id) = repeated.id;
