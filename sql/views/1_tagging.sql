-- Users, their tags, and their tweets' words.

CREATE VIEW users AS
SELECT
    accounts.user_id, accounts.handle, accounts.platform, scores.is_english, scores.english_score,
    scores.usable_tweets, scores.entropy, scores.rank_stddev, scores.has_enough, scores.note
FROM internal.accounts AS accounts
LEFT JOIN internal.user_scores AS scores ON accounts.user_id = scores.user_id;
COMMENT ON VIEW users IS 'One row per account. The scores are NULL until it has been tagged.';
COMMENT ON COLUMN users.user_id IS 'Stable key, unique across platforms';
COMMENT ON COLUMN users.handle IS 'The latest known handle';
COMMENT ON COLUMN users.platform IS 'Where the account is';
COMMENT ON COLUMN users.is_english IS 'Whether the user passed the language filter, or was let through it';
COMMENT ON COLUMN users.english_score IS 'Of their tweets in a clear language, the share in English; NULL if none is clear';
COMMENT ON COLUMN users.usable_tweets IS 'Tweets used for tags';
COMMENT ON COLUMN users.entropy IS 'Entropy H of their candidate stems, in nats';
COMMENT ON COLUMN users.rank_stddev IS 'Population standard deviation of their top ten TextRank scores';
COMMENT ON COLUMN users.has_enough IS 'Whether they have the 50 usable tweets that a full, confident list of interests needs';
COMMENT ON COLUMN users.note IS 'Why they have few or no tags, if so';

CREATE VIEW user_tags AS
SELECT
    tags.user_id, accounts.handle, tags.method, tags.rank, tags.tag, tags.score,
    tags.confidence, tags.count, tags.key, tags.concept_id,
    coalesce(tags.is_inferred, false) AS is_inferred
FROM internal.tags AS tags
INNER JOIN internal.accounts AS accounts ON tags.user_id = accounts.user_id;
COMMENT ON VIEW user_tags IS 'One row per user, method and rank.';
COMMENT ON COLUMN user_tags.user_id IS 'The user';
COMMENT ON COLUMN user_tags.handle IS 'The user''s handle';
COMMENT ON COLUMN user_tags.method IS 'interests, tfidf or textrank';
COMMENT ON COLUMN user_tags.rank IS 'From 1, best first';
COMMENT ON COLUMN user_tags.tag IS 'An interest has one spelling for all users. The other methods keep the user''s';
COMMENT ON COLUMN user_tags.score IS 'The method''s own score';
COMMENT ON COLUMN user_tags.confidence IS 'For interests, the estimated chance that a judge would call the tag right';
COMMENT ON COLUMN user_tags.count IS 'How often the user wrote it; a tweet that only implies it counts once';
COMMENT ON COLUMN user_tags.key IS 'Groups spellings across users: the stem or, for interests, the lower-case singular without spaces';
COMMENT ON COLUMN user_tags.concept_id IS 'For interests, its row in concepts';
COMMENT ON COLUMN user_tags.is_inferred IS 'Whether the tweets show it without naming it';

CREATE VIEW tweet_status AS
SELECT tweet_id, status, evidence / 10 AS english_evidence
FROM internal.tweet_words;
COMMENT ON VIEW tweet_status IS 'One row per tweet that tagging has seen.';
COMMENT ON COLUMN tweet_status.tweet_id IS 'The tweet';
COMMENT ON COLUMN tweet_status.status IS 'used, or why not: reply, non-English user, non-English tweet, repost or outside the dates';
COMMENT ON COLUMN tweet_status.english_evidence IS 'Log likelihood ratio for English, in nats: foreign below -3, clearly English above 3';

CREATE VIEW tokens AS
WITH unpacked AS (
    SELECT
        tweet_id,
        unnest(range(length(pos))) AS position,
        unnest(string_split(replace(words, '  ', ' '), ' ')) AS word,
        unnest(string_split(pos, '')) AS letter,
        unnest(string_split(stems, ' ')) AS stem
    FROM internal.tweet_words
    WHERE pos <> ''
)

SELECT
    tweet_id,
    position,
    word,
    CASE letter
        WHEN 'N' THEN 'NOUN' WHEN 'P' THEN 'PROPN' WHEN 'Q' THEN 'PUNCT' WHEN 'V' THEN 'VERB'
        WHEN 'A' THEN 'ADP' WHEN 'O' THEN 'PRON' WHEN 'D' THEN 'DET' WHEN 'J' THEN 'ADJ'
        WHEN 'U' THEN 'AUX' WHEN 'R' THEN 'ADV' WHEN 'T' THEN 'PART' WHEN 'C' THEN 'CCONJ'
        WHEN 'M' THEN 'NUM' WHEN 'S' THEN 'SCONJ' WHEN 'I' THEN 'INTJ' WHEN 'Y' THEN 'SYM'
        ELSE 'X'
    END AS pos,
    nullif(stem, '') AS stem,
    unpacked.stem <> '' AS is_candidate
FROM unpacked;
COMMENT ON VIEW tokens IS 'One row per word or punctuation mark of each tweet in use, after cleaning.';
COMMENT ON COLUMN tokens.tweet_id IS 'The tweet';
COMMENT ON COLUMN tokens.position IS 'From 0';
COMMENT ON COLUMN tokens.word IS 'The word, with slang expanded. A hashtag keeps its #';
COMMENT ON COLUMN tokens.pos IS 'Its universal POS tag';
COMMENT ON COLUMN tokens.stem IS 'A candidate''s Porter stem; NULL for other words';
COMMENT ON COLUMN tokens.is_candidate IS 'A noun or adjective that is no stop word or quantity';
