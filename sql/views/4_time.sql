-- Interests over time.

-- One row per dated tweet in use. Times are UTC, whatever the reader's time zone.
CREATE VIEW internal.dated_tweets AS
SELECT tweets.tweet_id, tweets.user_id, make_timestamp(epoch_us(tweets.created_at)) AS posted
FROM tweets
INNER JOIN internal.tweet_words AS words ON tweets.tweet_id = words.tweet_id
WHERE words.status = 'used' AND tweets.created_at IS NOT NULL;

-- One row per interests tag and dated tweet behind it.
CREATE VIEW internal.dated_tags AS
SELECT tags.user_id, tags.key, tags.tag, make_timestamp(epoch_us(tweets.created_at)) AS posted
FROM tag_tweets AS uses
INNER JOIN internal.tags AS tags ON uses.user_id = tags.user_id AND uses.rank = tags.rank
INNER JOIN tweets ON uses.user_id = tweets.user_id AND uses.tweet_id = tweets.tweet_id
WHERE tags.method = 'interests' AND tweets.created_at IS NOT NULL;

CREATE MACRO tags_by_period(unit, who) AS TABLE
WITH active AS (
    SELECT date_trunc(unit, posted)::DATE AS period, count(DISTINCT user_id) AS users
    FROM internal.dated_tweets
    WHERE who IS NULL OR user_id = who
    GROUP BY ALL
),

used AS (
    SELECT
        date_trunc(unit, posted)::DATE AS period,
        key,
        count(DISTINCT user_id) AS users,
        count(*) AS tweets
    FROM internal.dated_tags
    WHERE who IS NULL OR user_id = who
    GROUP BY ALL
)

SELECT
    used.period,
    row_number() OVER (
        PARTITION BY used.period ORDER BY used.users DESC, used.tweets DESC, used.key
    ) AS rank,
    named.tag,
    used.users,
    used.users / active.users AS share,
    used.tweets
FROM used
INNER JOIN active ON used.period = active.period
INNER JOIN internal.interest_names AS named ON used.key = named.key
ORDER BY used.period, rank;
COMMENT ON MACRO TABLE tags_by_period IS 'One row per period and interests tag tweeted in it. unit is day, week, month, quarter or year; who is a user_id, or NULL for everyone. share is of the users who tweeted in the period.';

-- Each user is compared with themselves, so that a change in who was collected is no trend. Their
-- hypergeometric z-scores are combined by Stouffer's method, capped so that nobody decides alone.
CREATE MACRO tag_trends(since, who) AS TABLE
WITH dated AS MATERIALIZED (
    SELECT user_id, posted
    FROM internal.dated_tweets
    WHERE who IS NULL OR user_id = who
),

split AS (
    SELECT coalesce(since::DATE, median(posted)::DATE) AS day
    FROM dated
),

timelines AS (
    SELECT user_id, count(*)::DOUBLE AS total, count(*) FILTER (WHERE posted >= day) AS total_after
    FROM dated, split
    GROUP BY user_id
),

uses AS (
    SELECT user_id, key, count(*) AS held, count(*) FILTER (WHERE posted >= day) AS held_after
    FROM internal.dated_tags, split
    WHERE who IS NULL OR user_id = who
    GROUP BY user_id, key
),

changes AS (
    SELECT
        key,
        held,
        held_after,
        total,
        total_after,
        (held_after - held * total_after / total) / sqrt(
            held * (total - held) * total_after * (total - total_after) / total ^ 2 / (total - 1)
        ) AS z
    FROM uses
    INNER JOIN timelines ON uses.user_id = timelines.user_id
    WHERE total_after > 0 AND total_after < total AND held < total
),

combined AS (
    SELECT
        key,
        count(*) AS users,
        sum(held - held_after) / sum(total - total_after) AS share_before,
        sum(held_after) / sum(total_after) AS share_after,
        -- Summed as decimals, so that the order of rows cannot change the last digit.
        round(sum(greatest(least(z, 3), -3)::DECIMAL(10, 8))::DOUBLE / sqrt(count(*)), 4) AS z
    FROM changes
    GROUP BY key
)

SELECT
    named.tag,
    CASE WHEN z >= 2 THEN 'rising' WHEN z <= -2 THEN 'fading' ELSE 'steady' END AS trend,
    z,
    combined.users,
    share_before,
    share_after,
    (SELECT day FROM split) AS split_on
FROM combined
INNER JOIN internal.interest_names AS named ON combined.key = named.key
ORDER BY z DESC, share_after - share_before DESC, named.tag;
COMMENT ON MACRO TABLE tag_trends IS 'One row per interests tag, from rising to fading: its share of its users'' tweets before and after a date. since is that date, or NULL for the median tweet''s; who is a user_id, or NULL for everyone.';
