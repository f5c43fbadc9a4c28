-- One row per user like $user_id, with their first interests in case no topic is shared.
WITH others AS MATERIALIZED (
    SELECT * FROM similar_users WHERE user_id = $user_id
),

theirs AS (
    SELECT user_id AS other_id, list(topic ORDER BY weight DESC, key)[1:3] AS interests
    FROM user_topics
    WHERE user_id IN (SELECT other_id FROM others)
    GROUP BY user_id
)

SELECT other_handle, similarity, shared, interests
FROM others
LEFT JOIN theirs USING (other_id)
ORDER BY rank;
