-- One row per file name on record, from imports and from runs.
SELECT file FROM imports
UNION
SELECT unnest(inputs ->> '$[*].file') FROM runs;
