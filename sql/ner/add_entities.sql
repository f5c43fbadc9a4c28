-- Stores the entities $found in a shard's $tweets, and that those tweets were read. The
-- entities are held until they are judged, so that a run that stops here publishes none.
INSERT INTO internal.held_entities BY NAME
SELECT * EXCLUDE (text), $model AS model, false AS is_judged
FROM read_parquet($found, hive_partitioning = false);

INSERT INTO internal.extracted
SELECT tweet_id, md5_number_lower(text), $model_digest FROM read_parquet($tweets);
