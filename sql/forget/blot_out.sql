-- Takes one forgotten name out of the records of files, runs and fetches.
CREATE OR REPLACE TEMP MACRO blotted(text, name) AS
    regexp_replace(text, '(^|[^\pL\pN\\])' || regexp_escape(name) || '($|[^\pL\pN])', '\1[forgotten]\2', 'gi');

UPDATE imports SET file = blotted(blotted(file, $name), $name) WHERE contains(lower(file), lower($name));

UPDATE unreadable_records
SET file = blotted(blotted(file, $name), $name)
WHERE contains(lower(file), lower($name));

UPDATE runs
SET inputs = to_json([
    json_merge_patch(input, {'file': blotted(blotted(input ->> 'file', $name), $name)}::JSON)
    FOR input IN inputs::JSON[]
])
WHERE contains(lower((inputs ->> '$[*].file')::VARCHAR), lower($name));

DELETE FROM fetch_problems WHERE lower(handle) = lower($name);
