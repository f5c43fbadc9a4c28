-- Stores the entities $found in a shard's $tweets, and that those tweets were read.
INSERT INTO entities BY NAME
SELECT *, $model AS model FROM read_parquet($found, hive_partitioning = false);

INSERT INTO internal.extracted
SELECT tweet_id, md5_number_lower(text), $model_digest FROM read_parquet($tweets);
