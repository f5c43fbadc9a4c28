-- One row: the platforms with followed accounts, and what refreshes may still spend on X.
SELECT
    (SELECT coalesce(list(DISTINCT platform ORDER BY platform), []) FROM internal.followed) AS platforms,
    dollars_left
FROM internal.x_budget;
