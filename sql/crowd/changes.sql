-- One row: what adding `new_items`, `new_answers` and `new_gold` would change.
-- A skip, or an unreadable answer, never replaces what a worker said before.
CREATE OR REPLACE TEMPORARY TABLE changed_answers AS
SELECT
    new_answers.*,
    old.item_id IS NOT NULL AS replaces
FROM new_answers
LEFT JOIN crowd_answers AS old USING (item_id, worker)
WHERE old.item_id IS NULL OR (
    new_answers.status IN ('answered', 'rejected')
    AND (new_answers.status != old.status OR new_answers.spans != old.spans)
);

CREATE OR REPLACE TEMPORARY TABLE changed_gold AS
SELECT new_gold.*
FROM new_gold
LEFT JOIN crowd_gold AS old USING (item_id)
WHERE new_gold.spans IS DISTINCT FROM old.spans
    OR (new_gold.spans IS NOT NULL AND new_gold.settled != old.settled);

SELECT
    (SELECT count(*) FROM new_items ANTI JOIN crowd_items USING (item_id)) AS items_added,
    count(*) FILTER (NOT replaces AND status = 'answered') AS answers_added,
    count(*) FILTER (replaces) AS answers_replaced,
    (SELECT count(*) FROM new_answers) - count(*) AS answers_known,
    (SELECT count(spans) FROM changed_gold WHERE NOT settled) AS gold_added
FROM changed_answers;
