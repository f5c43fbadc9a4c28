-- One row per stored tweet that a delete notice or an edit has replaced.
SELECT tweet_id, min(cause) AS cause FROM unwanted SEMI JOIN tweets USING (tweet_id) GROUP BY ALL;
