-- One row per chosen user, in order: what their page shows, as JSON. Lists are sorted by their
-- first fields. `quotes` has the tweets to quote.
WITH tags AS (
    SELECT user_id, list_sort(list([method, rank::VARCHAR, tag, printf('%.4g', coalesce(confidence, score))])) AS tags
    FROM internal.tags
    SEMI JOIN chosen USING (user_id)
    WHERE rank <= $most_tags
    GROUP BY user_id
),

behind AS (
    SELECT user_id, rank, count(*) AS tweets, list_sort(list(DISTINCT day)) AS days
    FROM uses
    GROUP BY user_id, rank
),

quoted AS (
    SELECT user_id, rank, list_sort(list((place, left(text, $longest), day, kind))) AS quotes
    FROM quotes
    GROUP BY user_id, rank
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
    LEFT JOIN quoted USING (user_id, rank)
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
