-- One row per item, in the order of import.
SELECT
    weight,
    probabilities
FROM internal.consensus_tags
INNER JOIN crowd_items USING (item_id)
ORDER BY crowd_items.position;
