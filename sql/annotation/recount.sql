-- SQLite. Works out anew where each item in the JSON list $items stands, and how many more
-- workers it wants. Paused workers' answers don't count. An item is agreed when more than half
-- of its answers are the same; until then it gets one more worker at a time, up to the limit.
WITH alike AS (
    SELECT
        answers.item,
        count(*) AS size
    FROM answers
    INNER JOIN workers USING (worker)
    WHERE answers.item IN (SELECT value FROM json_each($items)) AND workers.state != 'paused'
    GROUP BY answers.item, answers.spans
),

tally AS (
    SELECT
        item,
        sum(size) AS given,
        2 * max(size) > sum(size) AS has_majority
    FROM alike
    GROUP BY item
),

standing AS (
    SELECT
        chosen.value AS item,
        coalesce(given, 0) AS given,
        CASE
            WHEN coalesce(given, 0) < workers_per_item THEN 'open'
            WHEN has_majority THEN 'agreed'
            ELSE 'disputed'
        END AS state,
        (
            SELECT count(*)
            FROM slots
            INNER JOIN hits USING (hit)
            WHERE slots.item = chosen.value AND hits.state = 'held'
        ) AS held
    FROM project, json_each($items) AS chosen
    LEFT JOIN tally ON chosen.value = tally.item
)

UPDATE items
SET
    state = standing.state,
    wanted = CASE standing.state
        WHEN 'open' THEN workers_per_item - given
        WHEN 'disputed' THEN given < most_workers_per_item
        ELSE 0
    END - held
FROM standing
CROSS JOIN project
WHERE items.item = standing.item AND items.known IS NULL AND NOT items.only_gold;
