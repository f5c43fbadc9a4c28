-- SQLite. Takes a known answer from the warehouse, unless the owner has changed it on the page
-- since the two last agreed.
UPDATE items
SET
    known = iif(known IS warehouse_known, $known, known),
    warehouse_known = $known,
    state = iif(known IS NULL, 'gold', state),
    wanted = 0
WHERE item = $item AND warehouse_known IS NOT $known;
