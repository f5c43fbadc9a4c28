-- One row per top category of a user, largest first, with theirs below it.
WITH own AS (
    SELECT category, parent, share FROM user_categories INNER JOIN categories USING (category)
    WHERE user_id = $user_id
)

SELECT category, share, (
    SELECT list(lower_one.category ORDER BY lower_one.share DESC, lower_one.category)
    FROM own AS lower_one
    WHERE lower_one.parent = own.category
) AS below
FROM own
WHERE parent IS NULL
ORDER BY share DESC, category;
