-- Adds the shards' rows: tweets whose words changed, and their users' scores and counts.
DELETE FROM internal.tweet_words
WHERE tweet_id IN (SELECT tweet_id FROM read_parquet($analysed) WHERE unsaved);

INSERT INTO internal.tweet_words
SELECT tweet_id, text_key, evidence, status, words, tagger, pos, stems, marks
FROM read_parquet($analysed)
WHERE unsaved;

INSERT INTO internal.user_scores BY NAME
FROM read_parquet($users, hive_partitioning = false);

INSERT INTO user_stems BY NAME
FROM read_parquet($stems, hive_partitioning = false);

INSERT INTO tag_tweets BY NAME
FROM read_parquet($evidence, hive_partitioning = false);

INSERT INTO internal.tweet_meanings BY NAME
FROM read_parquet($meanings, hive_partitioning = false);

INSERT INTO internal.user_categories BY NAME
FROM read_parquet($categories, hive_partitioning = false);
