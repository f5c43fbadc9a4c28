-- One row per known answer whose text is short enough for the page.
SELECT
    item_id,
    items.tweet_id,
    items.text,
    items.token_starts,
    items.token_ends,
    crowd_gold.spans,
    if(crowd_gold.settled, 'settled', 'gold') AS kind
FROM crowd_gold
INNER JOIN crowd_items AS items USING (item_id)
WHERE length(items.text) <= $longest
ORDER BY items.position;
