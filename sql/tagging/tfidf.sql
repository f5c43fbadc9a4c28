-- One row per user and stem, for each user's $depth best: n(i,u) / sum_j n(j,u) * idf(i).
-- A stem that every user has scores zero, and is no tag. Ties go to the commoner stem.
-- Users come in $parts parts, because DuckDB holds all their best stems in memory.
WITH best AS (
    SELECT
        user_id,
        sum(count)::DOUBLE AS total,
        unnest(
            min({'loss': -count * idf, 'rarity': -count, 'stem': stem, 'tag': spelling}, $depth)
        ) AS entry
    FROM user_stems
    INNER JOIN idf USING (stem)
    WHERE hash(user_id) % $parts = $part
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
WHERE entry.loss < 0
ORDER BY user_id, entry;
