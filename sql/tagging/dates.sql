-- One row: the tweets' first and last days, and whether any is from $since to $until.
SELECT
    min(created_at)::DATE AS first_day,
    max(created_at)::DATE AS last_day,
    count(*) = 0 OR coalesce(bool_or(created_at::DATE BETWEEN $since AND $until), false) AS is_fine
FROM tweets;
