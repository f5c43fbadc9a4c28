-- One row for each of the $limit topics at either end of the comparison.
SELECT *
FROM compare_groups($first, $second)
QUALIFY row_number() OVER (ORDER BY z DESC, topic) <= $limit AND z >= 0
    OR row_number() OVER (ORDER BY z, topic) <= $limit AND z < 0
ORDER BY z DESC, topic;
