-- Accounts and their tweets, where they came from, and what must not come back.
CREATE TABLE tweets (
    tweet_id VARCHAR NOT NULL USING COMPRESSION fsst,  -- Smaller than what DuckDB would choose.
    user_id VARCHAR NOT NULL,
    handle VARCHAR NOT NULL,
    created_at TIMESTAMPTZ,
    kind VARCHAR NOT NULL,
    text VARCHAR NOT NULL,
    source_author VARCHAR
);
COMMENT ON TABLE tweets IS 'One row per imported or fetched tweet, replies and reposts included.';
COMMENT ON COLUMN tweets.tweet_id IS 'X''s id, or bluesky:… or mastodon:…, or made:… where the file had no usable id';
COMMENT ON COLUMN tweets.user_id IS 'Who posted or reposted it';
COMMENT ON COLUMN tweets.handle IS 'The user''s latest known handle';
COMMENT ON COLUMN tweets.created_at IS 'When it was posted; null if the source does not say';
COMMENT ON COLUMN tweets.kind IS 'original, quote, reply or repost';
COMMENT ON COLUMN tweets.text IS 'The fullest text available, with entities decoded and no RT mark. Offsets refer to it';
COMMENT ON COLUMN tweets.source_author IS 'x:@handle if the source gave only a handle; null if it gave the account''s id';

-- One row per user who has tweets.
CREATE TABLE internal.accounts (
    user_id VARCHAR NOT NULL,
    handle VARCHAR NOT NULL,
    platform VARCHAR NOT NULL
);

-- One row per spelling of a handle that an author was seen with. Here user_id is the author
-- as the source gave it: an account's id, or x:@handle.
CREATE TABLE internal.sightings (
    user_id VARCHAR NOT NULL,
    handle VARCHAR,
    seen_at TIMESTAMPTZ
);

-- One row per key that imports leave out. Only its hash is kept, as this file is published.
CREATE TABLE internal.forgotten (
    kind VARCHAR NOT NULL,  -- user, handle (of an unknown account), tweet or content
    hash VARCHAR NOT NULL
);

-- One row per account that the daily refresh fetches. The state is the service's own.
CREATE TABLE internal.followed (
    user_id VARCHAR NOT NULL,
    platform VARCHAR NOT NULL,
    state JSON NOT NULL
);

-- One row: what the user has allowed refreshes to spend on X, less what they have spent.
CREATE TABLE internal.x_budget (
    dollars_left DECIMAL(12, 3) NOT NULL
);
INSERT INTO internal.x_budget VALUES (0);

CREATE TABLE imports (
    import_id VARCHAR NOT NULL,
    file VARCHAR NOT NULL,
    sha256 VARCHAR NOT NULL,
    format VARCHAR NOT NULL,
    imported_at TIMESTAMPTZ NOT NULL,
    tweets BIGINT NOT NULL,
    unreadable BIGINT NOT NULL,
    passed_over BIGINT NOT NULL
);
COMMENT ON TABLE imports IS 'One row per file read. Its three counts add up to its records.';
COMMENT ON COLUMN imports.import_id IS 'A digest of the file''s name, its content and the options; a repeat is not read again';
COMMENT ON COLUMN imports.file IS 'Its path, continued inside a zip';
COMMENT ON COLUMN imports.sha256 IS 'The digest of the file, or of the zip that holds it';
COMMENT ON COLUMN imports.format IS 'The format recognised';
COMMENT ON COLUMN imports.imported_at IS 'When it was read';
COMMENT ON COLUMN imports.tweets IS 'Records read as tweets, duplicates included';
COMMENT ON COLUMN imports.unreadable IS 'Records listed in unreadable_records';
COMMENT ON COLUMN imports.passed_over IS 'Records that are not tweets: notices, adverts, empty pages, repeated headers';

CREATE TABLE unreadable_records (
    import_id VARCHAR NOT NULL,
    file VARCHAR NOT NULL,
    line BIGINT NOT NULL,
    reason VARCHAR NOT NULL
);
COMMENT ON TABLE unreadable_records IS 'One row per record kept aside. Its content stays in its file.';
COMMENT ON COLUMN unreadable_records.import_id IS 'The row of imports that met it';
COMMENT ON COLUMN unreadable_records.file IS 'The file that holds it';
COMMENT ON COLUMN unreadable_records.line IS 'Its first line, or its row in a sheet or a Parquet file';
COMMENT ON COLUMN unreadable_records.reason IS 'What is wrong with it';

CREATE TABLE fetch_problems (
    user_id VARCHAR,
    handle VARCHAR NOT NULL,
    platform VARCHAR NOT NULL,
    problem VARCHAR NOT NULL,
    met_at TIMESTAMPTZ NOT NULL
);
COMMENT ON TABLE fetch_problems IS 'One row per problem met the last time that an account was fetched.';
COMMENT ON COLUMN fetch_problems.user_id IS 'The account; null if it was not found';
COMMENT ON COLUMN fetch_problems.handle IS 'The handle asked for';
COMMENT ON COLUMN fetch_problems.platform IS 'x, bluesky or mastodon';
COMMENT ON COLUMN fetch_problems.problem IS 'What went wrong, or what the service reported beside its answer';
COMMENT ON COLUMN fetch_problems.met_at IS 'When';
