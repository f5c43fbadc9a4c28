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
ANTI JOIN repeated USING (tweet_id)
INNER JOIN authors USING (author);
