-- SQLite. One row per answer after the one numbered $after, oldest first.
SELECT
    answers.answer,
    answers.spans,
    items.item_id,
    items.tweet_id,
    items.text,
    items.offsets,
    workers.name,
    workers.state
FROM answers
INNER JOIN items USING (item)
INNER JOIN workers USING (worker)
WHERE answers.answer > $after
ORDER BY answers.answer;
