-- Makes the items, answers and gold anew from the ledger. link.sql follows.
DELETE FROM crowd_items;
DELETE FROM crowd_answers;
DELETE FROM crowd_gold;

INSERT INTO crowd_items BY NAME
SELECT * EXCLUDE (number) REPLACE (row_number() OVER (ORDER BY position) - 1 AS position)
FROM (
    FROM internal.given_items
    QUALIFY row_number() OVER (PARTITION BY item_id ORDER BY position, number) = 1
)
ORDER BY position;

-- A worker's latest answer or rejection or, if they have given none, their first word.
INSERT INTO crowd_answers BY NAME
SELECT item_id, worker, status, spans, name AS source
FROM internal.given_answers
INNER JOIN crowd_imports USING (number)
QUALIFY row_number() OVER (
    PARTITION BY item_id, worker
    ORDER BY CASE WHEN status IN ('answered', 'rejected') THEN -number ELSE number END
) = 1;

INSERT INTO crowd_gold BY NAME
SELECT * EXCLUDE (number)
FROM internal.given_gold
QUALIFY row_number() OVER (PARTITION BY item_id ORDER BY number DESC) = 1 AND spans IS NOT NULL;

DELETE FROM consensus WHERE item_id NOT IN (SELECT item_id FROM crowd_items);
DELETE FROM internal.consensus_tags WHERE item_id NOT IN (SELECT item_id FROM crowd_items);

UPDATE internal.consensus_recipe SET is_in_doubt = true;
