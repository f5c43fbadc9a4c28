-- One row per chosen user, in order: what their page shows, as JSON. Lists are sorted by their
-- first fields. A tweet that matches $sensitive is not quoted.
WITH tags AS (
    SELECT user_id, list_sort(list([method, rank::VARCHAR, tag, printf('%.4g', score)])) AS tags
    FROM internal.tags
    SEMI JOIN chosen USING (user_id)
    WHERE rank <= $most_tags
    GROUP BY user_id
),

behind AS MATERIALIZED (
    SELECT
        uses.user_id,
        uses.rank,
        count(*) AS tweets,
        list_sort(list(DISTINCT floor(epoch_us(created_at) / 86400e6)::INTEGER)) AS days,
        -- The user's own words before reposts, and then the newest.
        max((kind <> 'repost', coalesce(epoch_us(created_at), 0), tweet_id), $quotes + 1) AS best
    FROM tag_tweets AS uses
    INNER JOIN tweets USING (tweet_id)
    WHERE uses.user_id IN (SELECT user_id FROM chosen) AND uses.rank <= $most_tags
    GROUP BY uses.user_id, uses.rank
),

quotes AS (
    SELECT
        picks.user_id,
        rank,
        list_sort(list((place, left(text, $longest), created_at::DATE, kind)))[1:$quotes] AS quotes
    FROM (
        SELECT user_id, rank, unnest(best)[3] AS tweet_id, generate_subscripts(best, 1) AS place
        FROM behind
    ) AS picks
    INNER JOIN tweets USING (tweet_id)
    WHERE $sensitive::VARCHAR IS NULL OR NOT regexp_matches(text, $sensitive)
    GROUP BY picks.user_id, rank
),

evidence AS (
    SELECT
        user_id,
        list_sort(list({
            'rank': rank,
            'tweets': tweets,
            'days': [day FOR day IN days IF day IS NOT NULL],
            'quotes': [
                {'text': quote[2], 'day': quote[3], 'repost': quote[4] = 'repost'}
                FOR quote IN coalesce(quotes, [])
            ]
        })) AS evidence
    FROM behind
    LEFT JOIN quotes USING (user_id, rank)
    GROUP BY user_id
),

graph AS (
    SELECT user_id, max([printf('%06d', tweets), word, other], $most_edges) AS graph
    FROM word_graph($user_ids)
    GROUP BY user_id
),

alike AS (
    SELECT
        user_id,
        list_sort(list({
            'rank': rank, 'id': other_id, 'handle': other_handle, 'by': similarity, 'shared': shared
        })) AS alike
    FROM internal.alike($user_ids, $most_alike)
    GROUP BY user_id
)

SELECT json_object(
    'platform', platform,
    'tweets', usable_tweets,
    'entropy', round(entropy, 2),
    'deviation', round(rank_stddev, 2),
    'note', note,
    'tags', coalesce(tags, []),
    'evidence', coalesce(evidence, []),
    'graph', coalesce(graph, []),
    'alike', coalesce(alike, [])
)::VARCHAR AS page
FROM chosen
LEFT JOIN tags USING (user_id)
LEFT JOIN evidence USING (user_id)
LEFT JOIN graph USING (user_id)
LEFT JOIN alike USING (user_id)
ORDER BY number;
