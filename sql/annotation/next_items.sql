-- SQLite. One row per item for this worker's next HIT: the oldest that they have never seen.
SELECT item
FROM items INDEXED BY items_wanted
WHERE wanted > 0 AND NOT EXISTS (
    SELECT 1 FROM slots WHERE slots.item = items.item AND slots.worker = $worker
)
ORDER BY item
LIMIT $count;
