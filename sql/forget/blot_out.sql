-- Takes one forgotten name out of the records of files, runs and fetches.
CREATE OR REPLACE TEMP MACRO blotted(text, name) AS
    regexp_replace(text, '(^|[^\pL\pN\\])' || regexp_escape(name) || '($|[^\pL\pN])', '\1[forgotten]\2', 'gi');

UPDATE imports SET file = blotted(blotted(file, $who), $who) WHERE contains(lower(file), lower($who));

UPDATE unreadable_records
SET file = blotted(blotted(file, $who), $who)
WHERE contains(lower(file), lower($who));

UPDATE runs
SET inputs = to_json([
    json_merge_patch(input, {'file': blotted(blotted(input ->> 'file', $who), $who)}::JSON)
    FOR input IN inputs::JSON[]
])
WHERE contains(lower((inputs ->> '$[*].file')::VARCHAR), lower($who));

DELETE FROM fetch_problems WHERE lower(handle) = lower($who);
