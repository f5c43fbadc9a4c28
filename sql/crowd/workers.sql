-- One row per worker, best first, rounded for reading.
SELECT
    worker,
    round(agreement, 3) AS agreement,
    items,
    spans,
    gold_items,
    round(gold_accuracy, 2) AS gold_accuracy,
    CASE WHEN is_spam THEN 'spam' END AS flag
FROM workers
ORDER BY workers.agreement DESC, worker;
