-- One row for each of the last $limit periods, with its first five tags.
SELECT period, string_agg(tag, ', ' ORDER BY rank) AS tags
FROM tags_by_period($unit, $who::VARCHAR)
WHERE rank <= 5
GROUP BY period
QUALIFY row_number() OVER (ORDER BY period DESC) <= $limit
ORDER BY period;
