-- One row per item, in the order of import, with its answers and any gold answer.
WITH answered AS (
    SELECT
        item_id,
        list({ 'worker': worker, 'spans': spans } ORDER BY worker) AS answers
    FROM crowd_answers
    WHERE status = 'answered'
    GROUP BY item_id
)

SELECT
    item_id,
    crowd_items.text,
    crowd_items.token_starts,
    crowd_items.token_ends,
    answered.answers,
    crowd_gold.spans AS gold,
    crowd_gold.settled
FROM crowd_items
LEFT JOIN answered USING (item_id)
LEFT JOIN crowd_gold USING (item_id)
ORDER BY crowd_items.position;
