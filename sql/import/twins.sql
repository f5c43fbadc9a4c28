-- One row per tweet with a made-up id that is also stored under its real one.
SELECT made.tweet_id
FROM tweets AS made
SEMI JOIN tweets AS real
    ON real.user_id = made.user_id
    AND real.text = made.text
    AND NOT starts_with(real.tweet_id, 'made:')
    -- Spreadsheets drop the seconds.
    AND (abs(epoch(real.created_at) - epoch(made.created_at)) < 60) IS NOT FALSE
WHERE starts_with(made.tweet_id, 'made:');
