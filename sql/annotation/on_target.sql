-- SQLite. One row: how many of this worker's spans cover exactly the words that the gold answer,
-- or else one of the JSON list $witnesses, marked under any label.
SELECT count(*)
FROM answers AS own
INNER JOIN items USING (item)
CROSS JOIN json_each(own.spans) AS span
WHERE own.worker = (SELECT worker FROM workers WHERE name = $name) AND EXISTS (
    SELECT 1
    FROM (
        SELECT items.known AS spans
        WHERE items.state = 'gold'
        UNION ALL
        SELECT other.spans
        FROM answers AS other
        INNER JOIN workers USING (worker)
        WHERE
            other.item = own.item
            AND items.state != 'gold'
            AND workers.name IN (SELECT value FROM json_each($witnesses))
    ) AS trusted
    CROSS JOIN json_each(trusted.spans) AS theirs
    WHERE json_remove(theirs.value, '$[2]') = json_remove(span.value, '$[2]')
);
