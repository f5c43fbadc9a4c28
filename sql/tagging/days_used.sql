-- One row: the first and last days of the tweets used for tags, and how many of those have no date.
SELECT min(created_at)::DATE, max(created_at)::DATE, count(*) - count(created_at)
FROM tweets
WHERE tweet_id IN (SELECT tweet_id FROM internal.tweet_words WHERE status = 'used');
