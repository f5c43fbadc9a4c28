-- One row per line of a tagging run's summary, for the whole workspace.
WITH statuses AS (
    SELECT
        count(*) AS stored,
        count(*) FILTER (status = 'used') AS used,
        count(*) FILTER (status = 'reply') AS replies,
        count(*) FILTER (status LIKE 'non-English%') AS foreign_tweets,
        count(*) FILTER (status = 'repost') AS reposts,
        count(*) FILTER (status = 'outside the dates') AS out_of_range
    FROM tweet_status
)

SELECT
    stored AS "tweets in the workspace",
    used AS "tweets used for tags",
    replies AS "left out: replies",
    foreign_tweets AS "left out: non-English",
    -- Nothing is left out for these reasons by default, and NULL lines are not shown.
    nullif(reposts, 0) AS "left out: reposts",
    nullif(out_of_range, 0) AS "left out: outside the dates",
    (SELECT count(*) FROM users WHERE is_english) AS "English users",
    (SELECT count(*) FROM users WHERE NOT is_english) AS "non-English users",
    (SELECT count(DISTINCT user_id) FROM internal.tags) AS "users with tags",
    (SELECT coalesce(sum(count), 0)::BIGINT FROM internal.withheld) AS "sensitive tags withheld"
FROM statuses;
