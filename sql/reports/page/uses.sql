-- One row per interest of a chosen user and tweet behind it. Its `place` among them puts the
-- user's own words before reposts, and then the newest first.
CREATE OR REPLACE TEMP TABLE uses AS
SELECT
    tag_tweets.user_id,
    rank,
    tweet_id,
    floor(epoch_us(created_at) / 86400e6)::INTEGER AS day,
    row_number() OVER (
        PARTITION BY tag_tweets.user_id, rank
        ORDER BY kind = 'repost', created_at DESC NULLS LAST, tweet_id DESC
    ) AS place
FROM tag_tweets
INNER JOIN tweets USING (tweet_id)
WHERE tag_tweets.user_id IN (SELECT user_id FROM chosen) AND rank <= $most_tags;
