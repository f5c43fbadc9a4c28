-- One row per tweet of a stale user, written to a folder for each shard. `text` is there only if
-- it must be cleaned (again). `salvaged` is what an interrupted run had finished but not stored.
COPY (
    WITH known AS (
        SELECT *, false AS unsaved
        FROM internal.tweet_words
        ANTI JOIN salvaged USING (tweet_id)
        UNION ALL BY NAME
        SELECT tweet_id, text_key, evidence, status, words, tagger, pos, stems, marks, unsaved
        FROM salvaged
    ),

    due AS (
        SELECT
            floor(place * $shards)::INTEGER AS shard,
            user_id,
            stale_users.handle,
            fingerprint,
            tweet_id,
            created_at,
            kind,
            text,
            hash(kind, text, $cleaning) AS text_key
        FROM tweets
        INNER JOIN stale_users USING (user_id)
    )

    SELECT
        due.* REPLACE (
            CASE WHEN due.text_key IS DISTINCT FROM known.text_key THEN due.text END AS text
        ),
        known.* EXCLUDE (tweet_id, text_key)
    FROM due
    LEFT JOIN known USING (tweet_id)
) TO $folder (FORMAT parquet, PARTITION_BY shard, COMPRESSION lz4, ROW_GROUP_SIZE 16384);
