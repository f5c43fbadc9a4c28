-- Finding users and tweets by words.

-- Regular expressions. A word matches its plural, and a phrase its hashtag. Scripts that are
-- written without spaces have no word boundaries.
CREATE MACRO internal.words(query) AS regexp_extract_all(lower(query), '[^\s"“”,]+');

-- As in tasks/screening/keys.py.
CREATE MACRO internal.squash(text) AS regexp_replace(lower(text), '[^\pL\pN\pM+]', '', 'g');

CREATE MACRO internal.singular(word) AS
CASE WHEN regexp_matches(word, '(^|[ #@])(news|aids|windows|goods|means|mars|trans|blues|maths)$')
THEN word
ELSE regexp_replace(regexp_replace(regexp_replace(
    word,
    '(..)ies?$', '\1y'),
    '(.(?:ch|sh|x|ss|to)|^bus|^gas|virus|campus|bonus)es?$', '\1'),
    '(..[^siu])s$', '\1')
END;

-- Regular expressions: for what all the forms of a word begin with, and for those forms.
CREATE MACRO internal.stem(word) AS
regexp_escape(regexp_replace(internal.singular(word), '(..)y$', '\1'));

CREATE MACRO internal.endings(key) AS
CASE
    WHEN regexp_matches(key, '..y$') THEN '(?:ys?|ies?)'
    WHEN internal.singular(key || 'es') = key THEN '(?:es?|s)?'
    WHEN internal.singular(key || 's') = key THEN 's?'
    ELSE ''
END;

CREATE MACRO internal.forms(word) AS
internal.stem(word) || internal.endings(internal.singular(word));

CREATE MACRO internal.bounded(pattern) AS
'(?i)(?:^|[^\p{Latin}\p{Cyrillic}\p{Greek}\d_])' || pattern
|| '(?:$|[^\p{Latin}\p{Cyrillic}\p{Greek}\d_])';

CREATE MACRO internal.phrase(query) AS internal.bounded(
    replace(internal.forms(array_to_string(internal.words(query), ' ')), '\ ', '[\s_-]*')
);

CREATE MACRO internal.has_word(text, word) AS
word IS NULL OR regexp_matches(text, internal.bounded(internal.forms(word)));

-- As `tag_key`, without a leading article.
CREATE MACRO internal.bare_key(name) AS
internal.singular(internal.squash(regexp_replace(name, '(?i)^\s*the\s+', '')));

-- The concepts that have this name or alias. A word that is ambiguous finds them all.
CREATE MACRO internal.concepts_called(wanted) AS TABLE
SELECT number, concept_id, name, category
FROM internal.concepts
WHERE concept_id = wanted OR number IN (
    SELECT number
    FROM internal.aliases
    WHERE key_hash IN (
        md5_number_lower(internal.singular(internal.squash(wanted))),
        md5_number_lower(internal.bare_key(wanted))
    )
);

-- The category of this name or, failing that, one that it is an alias of (`soccer`).
CREATE MACRO internal.categories_called(wanted) AS TABLE
WITH found AS (
    SELECT number, category, internal.bare_key(category) = internal.bare_key(replace(wanted, '&', 'and')) AS is_own
    FROM internal.categories
    WHERE is_own OR category IN (SELECT name FROM internal.concepts_called(wanted))
)

SELECT number, category FROM found QUALIFY is_own = bool_or(is_own) OVER ();

-- One row per user with any evidence of a category or, if it names none, of a concept or a word.
CREATE MACRO internal.evidence_for(wanted) AS TABLE
WITH as_category AS MATERIALIZED (FROM internal.categories_called(wanted)),

as_concept AS MATERIALIZED (
    FROM internal.concepts_called(wanted) WHERE NOT EXISTS (FROM as_category)
),

named AS (
    SELECT own.user_id, as_concept.name AS topic, count(*) AS count
    FROM (
        SELECT user_id, unnest(concepts) AS number
        FROM internal.tweet_meanings
        WHERE EXISTS (FROM as_concept)
    ) AS own
    INNER JOIN as_concept ON own.number = as_concept.number
    GROUP BY ALL
),

found AS (
    SELECT own.user_id, as_category.category AS topic, own.tweets AS count
    FROM internal.user_categories AS own
    INNER JOIN as_category ON own.sub = as_category.number
    UNION ALL
    FROM named
    UNION ALL
    SELECT user_id, tag, count
    FROM internal.tags
    WHERE concept_id IN (SELECT concept_id FROM as_concept)
        OR method = 'interests' AND tag IN (SELECT category FROM as_category)
    UNION ALL
    SELECT user_id, topic, count
    FROM user_topics
    WHERE NOT EXISTS (FROM as_category) AND len(internal.words(wanted)) > 0 AND (
        regexp_matches(topic, internal.phrase(ltrim(wanted, '# ')))
        OR regexp_full_match(key, internal.forms(internal.squash(wanted)))
    )
    -- A word that names a concept may mean something else where it was not taken for it.
    AND (NOT EXISTS (FROM as_concept) OR (user_id, key) IN (
        SELECT (user_id, key) FROM internal.tags WHERE method = 'interests'
    ))
)

SELECT
    found.user_id,
    accounts.handle,
    first(found.topic ORDER BY tags.rank, found.count DESC, found.topic) AS topic,
    min(tags.rank) AS rank,
    max(found.count)::INTEGER AS count,
    round(least(max(found.count) / any_value(scores.usable_tweets), 1), 3) AS weight
FROM found
INNER JOIN internal.accounts AS accounts ON found.user_id = accounts.user_id
INNER JOIN internal.user_scores AS scores ON found.user_id = scores.user_id
LEFT JOIN internal.tags AS tags
    ON found.user_id = tags.user_id AND found.topic = tags.tag AND tags.method = 'interests'
GROUP BY found.user_id, accounts.handle;

CREATE MACRO interested_in(wanted) AS TABLE
FROM internal.evidence_for(wanted)
WHERE count > 1 OR rank IS NOT NULL
ORDER BY count * weight DESC, user_id;
COMMENT ON MACRO TABLE interested_in IS 'One row per user who is into a category, a concept or a word, keenest first: it is one of their tags, or they wrote about it twice or more. rank is NULL where it is not among their interests tags; weight is count as a share of their used tweets.';

-- A scan, since an index would cost every run more than it saves a search. The patterns are
-- constants, which DuckDB compiles once; the first is the cheap one that most tweets fail.
CREATE MACRO search_tweets(query) AS TABLE
WITH meant AS MATERIALIZED (
    -- Proper names only: the aliases of `cycling` are no synonyms of `bicycle`.
    SELECT number
    FROM internal.concepts_called(query)
    WHERE regexp_matches(name, '^[^a-z]') AND NOT regexp_matches(query, '^\s*["“#@]')
),

by_another_name AS (
    SELECT tweet_id
    FROM (SELECT tweet_id, unnest(concepts) AS number FROM internal.tweet_meanings WHERE EXISTS (FROM meant))
    WHERE number IN (FROM meant)
),

found AS MATERIALIZED (
    SELECT tweet_id, user_id, handle, created_at, kind, text
    FROM tweets
    WHERE tweet_id IN (FROM by_another_name) OR CASE WHEN regexp_matches(text, '(?i)' || internal.stem(internal.words(query)[1])) THEN
        CASE WHEN regexp_matches(query, '^\s*["“]') OR len(internal.words(query)) NOT BETWEEN 2 AND 5
        THEN regexp_matches(text, internal.phrase(query))
        ELSE regexp_matches(text, internal.phrase(query)) OR (
            internal.has_word(text, internal.words(query)[1])
            AND internal.has_word(text, internal.words(query)[2])
            AND internal.has_word(text, internal.words(query)[3])
            AND internal.has_word(text, internal.words(query)[4])
            AND internal.has_word(text, internal.words(query)[5])
        ) END
    END
    ORDER BY strlen(text), tweet_id
    LIMIT 10000
),

named AS (
    SELECT tweet_id, min(label) AS label
    FROM entities
    WHERE tweet_id IN (SELECT tweet_id FROM found)
        AND regexp_full_match(text, internal.phrase(query))
    GROUP BY tweet_id
),

counted AS (
    SELECT
        found.*,
        named.label,
        0.5 + len(regexp_extract_all(text, internal.phrase(query))) AS hits,
        len(string_split(text, ' ')) AS words
    FROM found
    LEFT JOIN named ON found.tweet_id = named.tweet_id
)

SELECT
    tweet_id, user_id, handle, created_at, kind, text, label,
    -- BM25's term weight, with k1 = 1.2, b = 0.75 and a usual length of 20 words.
    round(
        hits * 2.2 / (hits + 1.2 * (0.25 + 0.75 * greatest(words, 8) / 20))
        * CASE WHEN label IS NULL THEN 1 ELSE 1.25 END
        * CASE WHEN kind = 'repost' THEN 0.8 ELSE 1 END, 3
    )::DOUBLE AS score
FROM counted
ORDER BY score DESC, created_at DESC, tweet_id;
COMMENT ON MACRO TABLE search_tweets IS 'One row per tweet that holds all the words, or names the concept that they do, best first, 10,000 at most. label is set where the words are a recognised entity.';
