-- SQLite. One row per label in the store and who used it: the page, or a file of gold answers.
SELECT DISTINCT
    json_extract(span.value, '$[2]') AS label,
    marked.imported
FROM (
    SELECT spans, 0 AS imported FROM answers
    UNION
    SELECT known, owner_edit IS NULL FROM items WHERE known IS NOT NULL
) AS marked
CROSS JOIN json_each(marked.spans) AS span
ORDER BY label;
