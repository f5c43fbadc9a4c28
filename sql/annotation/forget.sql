-- SQLite. Deletes the items that have one of the JSON list $texts, and those of the list $orphans
-- that nobody has answered. An orphan that stays keeps its tweet's id, to be forgotten by.
DELETE FROM items
WHERE text IN (SELECT value FROM json_each($texts)) OR (
    item IN (SELECT value FROM json_each($orphans))
    AND known IS NULL
    AND item NOT IN (SELECT item FROM answers)
);
