-- SQLite. One row per gold item for this worker's next HIT. Those with entities come first, as
-- an empty one can't tell a careful worker from one who marks nothing; then the least shown.
SELECT item
FROM items INDEXED BY gold_in_turn
WHERE
    state = 'gold'
    AND NOT EXISTS (SELECT 1 FROM slots WHERE slots.item = items.item AND slots.worker = $worker)
    AND EXISTS (SELECT 1 FROM fair_items WHERE fair_items.item = items.item)
ORDER BY known = '[]', shown, item
LIMIT $count;
