-- One row per stored tweet that an edit has replaced.
SELECT DISTINCT tweet_id FROM unwanted SEMI JOIN tweets USING (tweet_id) WHERE cause = 'edited';
