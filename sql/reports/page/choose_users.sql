-- One row per user who gets a page: the $limit with most usable tweets, numbered by handle.
CREATE OR REPLACE TEMP TABLE chosen AS
WITH busiest AS (
    SELECT * FROM users ORDER BY usable_tweets DESC, user_id LIMIT $limit
)

SELECT *, row_number() OVER (ORDER BY lower(handle), user_id) - 1 AS number
FROM busiest;

-- The same rows, as the page's index has them.
WITH interests AS (
    SELECT user_id, list({'rank': rank, 'tag': tag, 'key': key}) AS tags
    FROM internal.tags
    SEMI JOIN chosen USING (user_id)
    WHERE method = 'interests' AND rank <= $most_tags
    GROUP BY user_id
)

SELECT
    user_id,
    json_array(
        user_id,
        handle,
        community,
        [entry.tag FOR entry IN list_sort(coalesce(tags, []))],
        [entry.key FOR entry IN list_sort(coalesce(tags, []))]
    )::VARCHAR AS entry
FROM chosen
LEFT JOIN interests USING (user_id)
LEFT JOIN (SELECT user_id, community FROM internal.members) USING (user_id)
ORDER BY chosen.number;
