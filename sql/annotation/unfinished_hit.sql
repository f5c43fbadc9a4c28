-- SQLite. At most one row: a HIT that was taken from this worker and should go back to them,
-- because it is in the JSON list $started, or because one of its tweets still wants a worker.
SELECT hit
FROM hits INDEXED BY released_hits
INNER JOIN slots USING (hit)
INNER JOIN items USING (item)
WHERE
    hits.worker = $worker
    AND hits.state = 'released'
    AND (items.wanted > 0 OR hit IN (SELECT value FROM json_each($started)))
ORDER BY hit IN (SELECT value FROM json_each($started)) DESC, hit
LIMIT 1;
