-- At most one row: the run that the stored tags come from.
SELECT settings::VARCHAR AS settings, versions ->> 'lists' AS lists
FROM runs
WHERE status = 'completed' AND json_exists(settings, 'top')
ORDER BY finished_at DESC
LIMIT 1;
