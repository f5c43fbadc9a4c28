-- Holds the entities whose text is `hidden`, and publishes the others that were waiting.
DELETE FROM internal.held_entities WHERE $is_new OR NOT is_judged;

INSERT INTO internal.held_entities BY NAME
SELECT * EXCLUDE (text), true AS is_judged
FROM (FROM waiting UNION ALL BY NAME FROM entities)
WHERE text IN (SELECT text FROM hidden);

DELETE FROM entities WHERE text IN (SELECT text FROM hidden);

INSERT INTO entities BY NAME
FROM waiting ANTI JOIN hidden USING (text);

DELETE FROM internal.entity_screen;

INSERT INTO internal.entity_screen VALUES ($digest);
