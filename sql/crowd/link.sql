-- Ties each item to the stored tweet that has its id or its text, whichever was imported first.
CREATE OR REPLACE TEMP TABLE links AS
WITH same_text AS (
    SELECT
        text,
        min(tweet_id) AS tweet_id
    FROM tweets
    SEMI JOIN crowd_items USING (text)
    GROUP BY text
)

SELECT item_id, coalesce(named.tweet_id, same_text.tweet_id) AS linked
FROM crowd_items AS items
LEFT JOIN same_text ON items.text = same_text.text
-- Items are often numbered 1, 2, 3, and so are the tweets of small tables.
LEFT JOIN tweets AS named
    ON items.name = named.tweet_id AND (items.text = named.text OR NOT is_doubtful(named.tweet_id));

UPDATE crowd_items AS own SET tweet_id = linked FROM links WHERE own.item_id = links.item_id;
UPDATE crowd_answers AS own SET tweet_id = linked FROM links WHERE own.item_id = links.item_id;
UPDATE crowd_gold AS own SET tweet_id = linked FROM links WHERE own.item_id = links.item_id;
UPDATE consensus AS own SET tweet_id = linked FROM links WHERE own.item_id = links.item_id;
UPDATE internal.consensus_tags AS own SET tweet_id = linked FROM links WHERE own.item_id = links.item_id;
