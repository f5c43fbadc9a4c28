-- One row per labelled text and id that a file gave it.
SELECT DISTINCT item_id, name, text FROM internal.given_items;
