-- Gives the files in `new_names` those names, and drops forgotten handles' fetch problems.
UPDATE imports SET file = new FROM new_names WHERE file = old;
UPDATE unreadable_records SET file = new FROM new_names WHERE file = old;
UPDATE crowd_imports SET file = new FROM new_names WHERE file = old;
UPDATE crowd_imports SET name = new FROM new_names WHERE name = old;
UPDATE crowd_answers SET source = new FROM new_names WHERE source = old;
UPDATE crowd_problems SET source = new FROM new_names WHERE source = old;
UPDATE runs SET inputs = new_inputs.inputs FROM new_inputs WHERE runs.run_id = new_inputs.run_id;

-- One row per problem dropped.
DELETE FROM fetch_problems
WHERE sha256(platform || ':@' || lower(handle)) IN (SELECT hash FROM internal.forgotten)
RETURNING platform;
