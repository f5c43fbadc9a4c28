-- One row per interest that is not yet `served`, and tweet behind it from place $after to $upto.
WITH wanted AS MATERIALIZED (
    SELECT user_id, rank, place, tweet_id
    FROM uses
    ANTI JOIN served USING (user_id, rank)
    WHERE place > $after AND place <= $upto
)

SELECT wanted.user_id, rank, place, text, created_at::DATE AS day, kind
FROM wanted
INNER JOIN tweets USING (tweet_id);
