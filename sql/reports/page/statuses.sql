-- One row per thing that can become of a tweet, with how many it became of.
WITH counted AS (
    SELECT status, count(*) AS tweets FROM tweet_status GROUP BY status
    UNION ALL
    SELECT 'not tagged yet', (SELECT count(*) FROM tweets) - (SELECT count(*) FROM tweet_status)
)

SELECT status, tweets
FROM counted
WHERE tweets > 0
ORDER BY status <> 'used', tweets DESC, status;
