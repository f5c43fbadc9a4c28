-- One row for each of the interests that most users have.
WITH totals AS (
    SELECT key, sum(count)::BIGINT AS mentions
    FROM internal.tags
    WHERE method = 'interests'
    GROUP BY key
)

SELECT tag, users, mentions
FROM internal.interest_names
INNER JOIN totals USING (key)
ORDER BY users DESC, mentions DESC, key
LIMIT $limit;
