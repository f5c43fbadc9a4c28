-- One row per stored tweet among the ids in `wanted`.
SELECT
    tweet_id,
    text
FROM tweets
SEMI JOIN wanted USING (tweet_id);
