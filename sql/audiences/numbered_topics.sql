-- Users are numbered in the order of their ids, so that no result depends on the order of rows.
CREATE TEMP TABLE numbers AS
SELECT user_id, (row_number() OVER (ORDER BY user_id) - 1)::INTEGER AS number
FROM user_topics
GROUP BY user_id;

-- One row per user and topic.
SELECT number, key, weight
FROM user_topics
INNER JOIN numbers USING (user_id);
