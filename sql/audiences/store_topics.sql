-- Adds one row per user of one part and topic: their interests, categories and $most weightiest words.
-- IDF is left out of the weight: with it, neighbours shared a profession less often.
INSERT INTO user_topics
WITH heaviest AS (
    -- A word's weight and its `id` in one integer, which is far quicker to rank than a struct.
    SELECT
        user_id,
        unnest(max(
            ((1000 * ln(1 + count) * sqrt(chance))::BIGINT << 44)
            + (least(count, 1048575)::BIGINT << 24) + id,
            $most
        )) AS packed
    FROM user_stems
    INNER JOIN words USING (spelling)
    WHERE $parts = 1 OR hash(user_id) % $parts = $part
    GROUP BY user_id
),

candidates AS (
    SELECT user_id, key, topic, (packed >> 24) & 1048575 AS count, packed >> 44 AS points, 1 AS source
    FROM heaviest
    INNER JOIN words ON words.id = packed & 16777215
    UNION ALL
    SELECT user_id, key, tag, count, (1000 * ln(1 + count) * sqrt(confidence))::BIGINT, 0
    FROM internal.tags
    WHERE method = 'interests' AND rank <= $most AND hash(user_id) % $parts = $part
    UNION ALL
    SELECT user_id, key, category, tweets, (1000 * $category_weight * ln(1 + tweets))::BIGINT, 0
    FROM internal.user_categories
    INNER JOIN (
        SELECT number, category, internal.singular(internal.squash(category)) AS key
        FROM internal.categories
    ) ON number = sub
    WHERE hash(user_id) % $parts = $part
),

topics AS (
    SELECT
        user_id,
        key,
        coalesce(min(topic) FILTER (source = 0), min(topic)) AS topic,
        max(count) AS count,
        max(points) AS points
    FROM candidates
    GROUP BY user_id, key
)

SELECT user_id, key, topic, count, points / sqrt(sum(points * points) OVER (PARTITION BY user_id))
FROM topics
ORDER BY user_id;
