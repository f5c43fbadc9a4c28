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
    stored AS tweets_stored,
    used AS tweets_used,
    replies AS replies_left_out,
    foreign_tweets AS foreign_left_out,
    -- Nothing is left out for these reasons by default, and NULL lines are not shown.
    nullif(reposts, 0) AS reposts_left_out,
    nullif(out_of_range, 0) AS dates_left_out,
    (SELECT count(*) FROM users WHERE is_english) AS english_users,
    (SELECT count(*) FROM users WHERE NOT is_english) AS foreign_users,
    (SELECT count(DISTINCT user_id) FROM internal.tags) AS users_with_tags,
    (SELECT coalesce(sum(count), 0)::BIGINT FROM internal.withheld) AS tags_withheld
FROM statuses;
