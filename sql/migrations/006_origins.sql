-- Where every tweet and label came from, so that an import can be taken back.

-- One row per stored tweet and source that gave it exactly as it is stored. A source is a number
-- made from an import_id, 0 for fetching, or -1 for files imported before schema 6.
CREATE TABLE internal.origins (
    tweet_id VARCHAR NOT NULL USING COMPRESSION fsst,
    source BIGINT NOT NULL
);

-- One row per other copy: one that differs from its stored tweet, or the twin of another tweet.
CREATE TABLE internal.variants (
    tweet_id VARCHAR NOT NULL,
    source BIGINT NOT NULL,
    author VARCHAR NOT NULL,
    created_at TIMESTAMPTZ,
    kind VARCHAR NOT NULL,
    text VARCHAR NOT NULL
);

-- One row per import, with the source that stands for it.
CREATE TABLE internal.sources (
    import_id VARCHAR NOT NULL,
    source BIGINT NOT NULL
);

-- Files and fetches cannot be told apart now, so where there were both, nothing can be taken back.
CREATE TEMP TABLE earlier AS
SELECT CASE
    WHEN EXISTS (FROM internal.followed) OR EXISTS (FROM runs WHERE flow = 'fetch-tweets') THEN 0
    ELSE -1
END::BIGINT AS source;

INSERT INTO internal.origins SELECT tweet_id, source FROM tweets, earlier;
INSERT INTO internal.sources SELECT import_id, source FROM imports, earlier;

CREATE TEMP TABLE seen AS FROM internal.sightings, earlier;
DROP TABLE internal.sightings;

-- One row per source and spelling of a handle that an author was seen with. Here user_id is the
-- author as the source gave it: an account's id, or x:@handle.
CREATE TABLE internal.sightings (
    user_id VARCHAR NOT NULL,
    handle VARCHAR,
    seen_at TIMESTAMPTZ,
    source BIGINT NOT NULL
);
INSERT INTO internal.sightings FROM seen;

-- One row per file that was taken back, which the daily refresh then leaves in the inbox.
CREATE TABLE internal.taken_back (sha256 VARCHAR NOT NULL);

-- sql/db/forgotten/learn.sql describes the kinds of hash.
ALTER TABLE internal.forgotten ADD COLUMN posted_at TIMESTAMPTZ;

-- One row per time that stored text was removed for good.
CREATE TABLE internal.erasures (erased_at TIMESTAMPTZ NOT NULL);

-- At most one row: what IDF and TF-IDF were made from.
CREATE TABLE internal.idf_recipe (fingerprint UBIGINT NOT NULL);

CREATE TABLE crowd_imports (
    number INTEGER NOT NULL,
    name VARCHAR NOT NULL,
    file VARCHAR,
    sha256 VARCHAR,
    imported_at TIMESTAMPTZ
);
COMMENT ON TABLE crowd_imports IS 'One row per label file imported, and per batch from the annotation page.';
COMMENT ON COLUMN crowd_imports.number IS 'The order of import';
COMMENT ON COLUMN crowd_imports.name IS 'As in crowd_answers.source';
COMMENT ON COLUMN crowd_imports.file IS 'Its path; NULL for the page, and before schema 6';
COMMENT ON COLUMN crowd_imports.sha256 IS 'The file''s digest';
COMMENT ON COLUMN crowd_imports.imported_at IS 'When it was read';

INSERT INTO crowd_imports (number, name)
SELECT row_number() OVER (ORDER BY source), source FROM crowd_answers GROUP BY source;

-- What each of those gave. crowd_items, crowd_answers and crowd_gold are made from these three.
-- Number 0 is for gold and unanswered items from before schema 6, whose files are not known.
CREATE TABLE internal.given_answers AS
SELECT number, item_id, worker, status, spans
FROM crowd_answers
INNER JOIN crowd_imports ON crowd_answers.source = crowd_imports.name;

-- NULL spans withdraw the gold that came before.
CREATE TABLE internal.given_gold AS SELECT 0 AS number, item_id, spans FROM crowd_gold;

CREATE TABLE internal.given_items AS
SELECT coalesce(number, 0) AS number, crowd_items.* EXCLUDE (tweet_id)
FROM crowd_items
LEFT JOIN (
    SELECT number, item_id FROM internal.given_answers
    UNION
    SELECT number, item_id FROM internal.given_gold
) USING (item_id);

-- A digest of the code that made the consensus, and whether labels have been stored since.
ALTER TABLE internal.consensus_recipe ADD COLUMN code VARCHAR DEFAULT '';
ALTER TABLE internal.consensus_recipe ADD COLUMN is_in_doubt BOOLEAN DEFAULT true;

COMMENT ON TABLE runs IS 'One row per flow run. Only completed ones have left anything else.';
COMMENT ON COLUMN runs.status IS 'completed, failed, cancelled, or crashed (killed outright)';
COMMENT ON COLUMN crowd_items.tweet_id IS 'The stored tweet that has this id or this text, if any.';
