-- One row for each of the $limit tweets that best match $query.
SELECT
    handle,
    created_at::DATE::VARCHAR AS day,
    nullif(kind, 'original') AS kind,
    label,
    tweet_id,
    text,
    count(*) OVER () AS total
FROM search_tweets($query)
WHERE ($label::VARCHAR IS NULL OR label IS NOT NULL AND upper($label) IN ('ANY', upper(label)))
    AND ($category::VARCHAR IS NULL OR tweet_id IN (
        SELECT tweet_id
        FROM tweet_categories
        WHERE category IN (SELECT category FROM internal.categories_called($category::VARCHAR))
    ))
ORDER BY score DESC, created_at DESC, tweet_id
LIMIT $limit;
