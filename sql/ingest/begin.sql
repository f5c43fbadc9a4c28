-- Temporary tables and macros for one import. Nothing here outlives the connection.

-- One row per copy of a tweet that was read. `author` is an account's id or x:@handle.
CREATE OR REPLACE TEMP TABLE staged AS FROM internal.variants LIMIT 0;
CREATE OR REPLACE TEMP TABLE staged_sightings AS FROM internal.sightings LIMIT 0;
CREATE OR REPLACE TEMP TABLE staged_unreadable AS FROM unreadable_records LIMIT 0;

-- One row per tweet that must go. `cause` is deleted or edited.
CREATE OR REPLACE TEMP TABLE unwanted (tweet_id VARCHAR, cause VARCHAR);

-- One row per stored tweet that was taken out, as it was. It may be put back, the same or not.
CREATE OR REPLACE TEMP TABLE taken_out (tweet_id VARCHAR, user_id VARCHAR, text_hash UBIGINT);

-- One row per copy that earlier imports and fetches read, in the columns of `staged`.
CREATE OR REPLACE TEMP VIEW stored_copies AS
SELECT tweet_id, source, coalesce(source_author, user_id) AS author, created_at, kind, text
FROM internal.origins
INNER JOIN tweets USING (tweet_id)
UNION ALL
FROM internal.variants;

-- Higher is better: text that is not cut short, then the longest.
CREATE OR REPLACE TEMP MACRO fullness(text) AS
    length(text) + CASE WHEN regexp_matches(text, '…( https?://\S+)?$') THEN 0 ELSE 100 END;
