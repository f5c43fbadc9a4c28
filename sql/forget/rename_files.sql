-- Gives the files in `new_names` those names, and drops forgotten handles' fetch problems.
UPDATE imports SET file = new FROM new_names WHERE file = old;

UPDATE unreadable_records SET file = new FROM new_names WHERE file = old;

UPDATE runs
SET inputs = rewritten.inputs
FROM (
    SELECT
        run_id,
        to_json(list(
            CASE WHEN new IS NULL THEN input ELSE json_merge_patch(input, to_json({'file': new})) END
            ORDER BY position
        )) AS inputs
    FROM runs, unnest(inputs::JSON[]) WITH ORDINALITY AS listed (input, position)
    LEFT JOIN new_names ON old = (input ->> 'file')
    GROUP BY run_id
    HAVING count(new) > 0
) AS rewritten
WHERE runs.run_id = rewritten.run_id;

DELETE FROM fetch_problems
WHERE sha256(platform || ':@' || lower(handle)) IN (SELECT hash FROM internal.forgotten);
