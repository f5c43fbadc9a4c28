-- One row for each of the five users with most usable tweets: their first tags by the best method
-- that gave them any.
WITH lists AS (
    SELECT user_id, method, list(tag ORDER BY rank) AS tags
    FROM user_tags
    WHERE rank <= 6 AND method IN ('interests', 'textrank')
    GROUP BY user_id, method
)

SELECT handle, tags
FROM lists
INNER JOIN users USING (user_id)
QUALIFY method = min(method) OVER (PARTITION BY user_id)
ORDER BY usable_tweets DESC, handle
LIMIT 5;
