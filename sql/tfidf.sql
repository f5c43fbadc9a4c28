-- One row per user and stem, for each user's $depth best: n(i,u) / sum_j n(j,u) * idf(i).
-- A stem that every user has scores zero, and is no tag. Ties go to the commoner stem.
WITH totals AS (
    SELECT user_id, sum(count)::DOUBLE AS total
    FROM user_stems
    GROUP BY user_id
),

best AS (
    SELECT
        user_id,
        unnest(
            min({'loss': -count * idf, 'rarity': -count, 'stem': stem, 'tag': spelling}, $depth)
        ) AS entry
    FROM user_stems
    INNER JOIN idf USING (stem)
    WHERE idf > 0
    GROUP BY user_id
)

SELECT
    user_id,
    'tfidf' AS method,
    entry.tag,
    entry.stem AS key,
    -entry.loss / total AS score,
    -entry.rarity AS count
FROM best
INNER JOIN totals USING (user_id)
ORDER BY user_id, entry;
