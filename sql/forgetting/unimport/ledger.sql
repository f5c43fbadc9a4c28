-- One row per import on record. `source` is set for tweets, and `number` for labels.
SELECT import_id, source, NULL::INTEGER AS number, file, sha256
FROM imports
INNER JOIN internal.sources USING (import_id)
UNION ALL
SELECT NULL, NULL, number, coalesce(file, name), sha256
FROM crowd_imports
WHERE name != $page OR file IS NOT NULL;
