-- One row per tweet that the model has yet to read, written to a folder for each shard.
-- One user's tweets share words, and features are computed once per distinct word of a batch.
COPY (
    SELECT hash(user_id) % $shards AS shard, user_id, tweet_id, text
    FROM tweets
    ANTI JOIN internal.extracted USING (tweet_id)
) TO $folder (FORMAT parquet, PARTITION_BY shard, COMPRESSION lz4, ROW_GROUP_SIZE 16384);
