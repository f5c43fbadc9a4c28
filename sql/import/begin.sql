-- Temporary tables and macros for one import. Nothing here outlives the connection.

-- One row per copy of a tweet that was read. `author` is an account's id or x:@handle.
CREATE OR REPLACE TEMP TABLE staged (
    tweet_id VARCHAR, author VARCHAR, created_at TIMESTAMPTZ, kind VARCHAR, text VARCHAR
);
CREATE OR REPLACE TEMP TABLE staged_sightings AS FROM internal.sightings LIMIT 0;
CREATE OR REPLACE TEMP TABLE staged_unreadable AS FROM unreadable_records LIMIT 0;

-- One row per tweet that must go. `cause` is deleted or edited.
CREATE OR REPLACE TEMP TABLE unwanted (tweet_id VARCHAR, cause VARCHAR);

-- The same for any row order, and in any workspace.
CREATE OR REPLACE TEMP MACRO made_id(name, created_at, text) AS
    'made:' || left(md5(concat_ws(chr(31), lower(name), epoch_ms(created_at) // 1000, text)), 24);

CREATE OR REPLACE TEMP MACRO platform_of(author) AS
    CASE WHEN regexp_matches(author, '^(bluesky|mastodon):') THEN split_part(author, ':', 1) ELSE 'x' END;

CREATE OR REPLACE TEMP MACRO handle_key(author, handle) AS
    platform_of(author) || ':@' || lower(handle);

CREATE OR REPLACE TEMP MACRO if_only_handle(author) AS
    CASE WHEN starts_with(author, 'x:@') THEN author END;

-- Higher is better: text that is not cut short, then the longest.
CREATE OR REPLACE TEMP MACRO fullness(text) AS
    length(text) + CASE WHEN regexp_matches(text, '…( https?://\S+)?$') THEN 0 ELSE 100 END;
