-- Tagged words, and the tags ranked from them.

-- One row per tweet. Its tokens are packed into three strings, which load and copy many times
-- faster than a row a token would. `tokens` unpacks them.
CREATE TABLE internal.tweet_words (
    tweet_id VARCHAR NOT NULL,
    text_key UBIGINT NOT NULL,
    evidence INTEGER NOT NULL,
    status VARCHAR NOT NULL,
    words VARCHAR,
    tagger VARCHAR,
    pos VARCHAR,
    stems VARCHAR
);

-- One row per ranked user. `fingerprint` covers their tweets and everything that ranked them.
CREATE TABLE internal.user_scores (
    user_id VARCHAR NOT NULL,
    fingerprint UBIGINT NOT NULL,
    english_score DOUBLE,
    is_english BOOLEAN NOT NULL,
    usable_tweets INTEGER NOT NULL,
    entropy DOUBLE,
    rank_stddev DOUBLE,
    has_enough BOOLEAN,
    note VARCHAR
);

CREATE TABLE internal.tags (
    user_id VARCHAR NOT NULL,
    method VARCHAR NOT NULL,
    rank INTEGER NOT NULL,
    tag VARCHAR NOT NULL,
    key VARCHAR NOT NULL,
    score DOUBLE NOT NULL,
    count INTEGER NOT NULL
);

-- How many tags were withheld, and not which.
CREATE TABLE internal.withheld (
    user_id VARCHAR NOT NULL,
    method VARCHAR NOT NULL,
    count INTEGER NOT NULL
);

CREATE TABLE user_stems (
    user_id VARCHAR NOT NULL,
    stem VARCHAR NOT NULL,
    spelling VARCHAR NOT NULL,
    count INTEGER NOT NULL
);
COMMENT ON TABLE user_stems IS 'One row per English user and candidate stem: the counts behind IDF and TF-IDF.';
COMMENT ON COLUMN user_stems.user_id IS 'The user';
COMMENT ON COLUMN user_stems.stem IS 'A Porter stem';
COMMENT ON COLUMN user_stems.spelling IS 'How the user most often writes it';
COMMENT ON COLUMN user_stems.count IS 'Its candidate tokens in the user''s tweets';

CREATE TABLE idf (
    stem VARCHAR NOT NULL,
    user_count BIGINT NOT NULL,
    idf DOUBLE NOT NULL
);
COMMENT ON TABLE idf IS 'One row per candidate stem.';
COMMENT ON COLUMN idf.stem IS 'A Porter stem';
COMMENT ON COLUMN idf.user_count IS 'English users who use it as a candidate';
COMMENT ON COLUMN idf.idf IS 'ln(English users / user_count)';

CREATE TABLE tag_tweets (
    user_id VARCHAR NOT NULL,
    rank INTEGER NOT NULL,
    tag VARCHAR NOT NULL,
    tweet_id VARCHAR NOT NULL
);
COMMENT ON TABLE tag_tweets IS 'One row per `interests` tag and tweet behind it.';
COMMENT ON COLUMN tag_tweets.user_id IS 'The user';
COMMENT ON COLUMN tag_tweets.rank IS 'The tag''s rank in user_tags';
COMMENT ON COLUMN tag_tweets.tag IS 'The tag';
COMMENT ON COLUMN tag_tweets.tweet_id IS 'A tweet of the user''s that holds it';
