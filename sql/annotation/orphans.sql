-- One row per item of the page whose tweet is gone, with a stored tweet of the same text, if any.
-- There is one when an import has replaced a made-up id by the real one.
WITH orphans AS (
    SELECT
        item,
        text
    FROM page_items
    ANTI JOIN tweets USING (tweet_id)
)

SELECT
    orphans.item,
    min(tweets.tweet_id) AS tweet_id
FROM orphans
LEFT JOIN tweets USING (text)
GROUP BY orphans.item;
