-- Adds one batch's unreadable records, and the tweets that it says must go.
INSERT INTO staged_unreadable SELECT $import_id, $file, line, reason FROM unreadable;

INSERT INTO unwanted FROM removals;
