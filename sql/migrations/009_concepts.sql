-- Concepts and categories: the shipped ones, and those of each tweet and user.

ALTER TABLE internal.tweet_words ADD COLUMN marks VARCHAR;
ALTER TABLE internal.tags ADD COLUMN concept_id VARCHAR;
ALTER TABLE internal.tags ADD COLUMN confidence DOUBLE;
ALTER TABLE internal.tags ADD COLUMN is_inferred BOOLEAN DEFAULT false;
UPDATE internal.tags SET confidence = score WHERE method = 'interests';

-- One row per concept and per category that the stored results were made with. Others refer to
-- them by `number`.
CREATE TABLE internal.concepts (
    number INTEGER NOT NULL,
    concept_id VARCHAR NOT NULL USING COMPRESSION fsst,
    name VARCHAR NOT NULL USING COMPRESSION fsst,
    type VARCHAR NOT NULL,
    category VARCHAR
);

CREATE TABLE internal.categories (
    number INTEGER NOT NULL,
    category VARCHAR NOT NULL,
    parent VARCHAR,
    iab_id VARCHAR
);

-- One row per alias that a search may use, and concept. Aliases include handles, which must not
-- outlast `forget`, so only a hash of each key is kept.
CREATE TABLE internal.aliases (
    key_hash UBIGINT NOT NULL,
    number INTEGER NOT NULL
);

-- One row per used tweet that has a category or names a concept. Each of `categories` is a
-- category's number times 128, plus its chance in percent.
CREATE TABLE internal.tweet_meanings (
    user_id VARCHAR NOT NULL,
    tweet_id VARCHAR NOT NULL,
    categories USMALLINT[],
    concepts INTEGER[]
);

CREATE TABLE internal.user_categories (
    user_id VARCHAR NOT NULL,
    sub INTEGER NOT NULL,
    tweets INTEGER NOT NULL,
    share DOUBLE NOT NULL
);

COMMENT ON TABLE user_topics IS 'One row per user and topic: their interests tags and categories, and their other words most likely to name an interest.';
