-- One row per user who is interested in $tag, keenest first.
SELECT handle AS user, topic, count AS mentions, rank AS "tag rank", count(*) OVER () AS total
FROM interested_in($tag)
ORDER BY rank IS NULL, weight DESC, user_id
LIMIT $limit;
