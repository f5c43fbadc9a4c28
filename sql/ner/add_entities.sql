-- Stores the entities `found` in the tweets of `batch`, and that those tweets were read.
INSERT INTO entities BY NAME
SELECT *, $model AS model FROM found;

INSERT INTO internal.extracted
SELECT tweet_id, md5_number_lower(text), $model_digest FROM batch;
