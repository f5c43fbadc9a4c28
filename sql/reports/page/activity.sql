-- One row per UTC day with tweets.
SELECT DATE '1970-01-01' + floor(epoch_us(created_at) / 86400e6)::INTEGER AS day, count(*) AS tweets
FROM tweets
WHERE created_at IS NOT NULL
GROUP BY day
ORDER BY day;
