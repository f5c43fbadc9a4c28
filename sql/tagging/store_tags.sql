-- Adds one row per ranked tag. A withheld tag has no rank, and is only counted.
INSERT INTO internal.tags BY NAME
FROM ranked
WHERE rank IS NOT NULL
ORDER BY user_id, method, rank;

INSERT INTO internal.withheld
SELECT user_id, method, count(*)
FROM ranked
WHERE rank IS NULL
GROUP BY user_id, method;
