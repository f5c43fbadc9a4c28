-- Similar users and communities, and macros for audiences, time and search.
-- DuckDB 1.0 must be able to read all of it, so there are no lambdas.

CREATE TABLE user_topics (
    user_id VARCHAR NOT NULL,
    key VARCHAR NOT NULL,
    topic VARCHAR NOT NULL,
    count INTEGER NOT NULL,
    weight FLOAT NOT NULL
);
COMMENT ON TABLE user_topics IS 'One row per user and topic: their interests tags, and their other words most likely to name an interest.';
COMMENT ON COLUMN user_topics.user_id IS 'The user';
COMMENT ON COLUMN user_topics.key IS 'Groups spellings across users, as for interests in user_tags';
COMMENT ON COLUMN user_topics.topic IS 'As the user usually spells it';
COMMENT ON COLUMN user_topics.count IS 'How often the user wrote it';
COMMENT ON COLUMN user_topics.weight IS 'Its part in the user''s profile. A user''s squared weights sum to 1';

-- One row per user who has topics. Others refer to them only by `number`, so deleting this row
-- leaves no trace of them in anyone's neighbours.
CREATE TABLE internal.members (
    user_id VARCHAR NOT NULL,
    number INTEGER NOT NULL,
    community INTEGER
);

CREATE TABLE internal.neighbours (
    user_id VARCHAR NOT NULL,
    rank INTEGER NOT NULL,
    number INTEGER NOT NULL,
    similarity FLOAT NOT NULL
);

-- At most one row: which tags the three tables above were made from.
CREATE TABLE internal.audience_recipe (
    fingerprint UBIGINT NOT NULL,
    keep_sensitive BOOLEAN NOT NULL
);

-- The z-score of Monroe, Colaresi and Quinn (2008): how much higher the log-odds of a topic are in
-- group a than in group b. `a` of its `a_size` users have the topic. The prior adds ten imagined
-- users, who have it at the rate of both groups together.
CREATE MACRO internal.prior(a, a_size, b, b_size) AS 10 * (a + b + 0.5) / (a_size + b_size + 1);

CREATE MACRO internal.log_odds(a, a_size, b, b_size, prior) AS
ln((a + prior) / (a_size - a + 10 - prior)) - ln((b + prior) / (b_size - b + 10 - prior));

CREATE MACRO internal.z_score(a, a_size, b, b_size, prior) AS
internal.log_odds(a, a_size, b, b_size, prior) / sqrt(
    1 / (a + prior) + 1 / (a_size - a + 10 - prior) + 1 / (b + prior) + 1 / (b_size - b + 10 - prior)
);

CREATE VIEW internal.interest_names AS
WITH spellings AS (
    SELECT key, tag, count(*) AS users
    FROM internal.tags
    WHERE method = 'interests'
    GROUP BY key, tag
)

SELECT key, first(tag ORDER BY users DESC, tag DESC) AS tag, sum(users)::BIGINT AS users
FROM spellings
GROUP BY key;

-- The first `most` similar users of some users or, for NULL, of all.
CREATE MACRO internal.alike(user_ids, most) AS TABLE
WITH pairs AS (
    SELECT near.user_id, near.rank, members.user_id AS other_id, near.similarity
    FROM internal.neighbours AS near
    INNER JOIN internal.members AS members ON near.number = members.number
    WHERE near.rank <= most
        AND (user_ids IS NULL OR near.user_id IN (SELECT unnest(user_ids::VARCHAR[])))
),

overlap AS (
    SELECT
        pairs.user_id,
        pairs.rank,
        list({'loss': -ours.weight * theirs.weight, 'topic': ours.topic}) AS topics
    FROM pairs
    INNER JOIN user_topics AS ours ON pairs.user_id = ours.user_id
    INNER JOIN user_topics AS theirs ON pairs.other_id = theirs.user_id AND ours.key = theirs.key
    GROUP BY pairs.user_id, pairs.rank
),

best AS (
    SELECT user_id, rank, list_sort(topics) AS topics
    FROM overlap
)

SELECT
    pairs.user_id,
    own.handle,
    pairs.rank,
    pairs.other_id,
    other.handle AS other_handle,
    round(pairs.similarity::DOUBLE, 3) AS similarity,
    coalesce(
        [topics[1].topic, topics[2].topic, topics[3].topic, topics[4].topic][1:len(topics)], []
    ) AS shared
FROM pairs
INNER JOIN internal.accounts AS own ON pairs.user_id = own.user_id
INNER JOIN internal.accounts AS other ON pairs.other_id = other.user_id
LEFT JOIN best ON pairs.user_id = best.user_id AND pairs.rank = best.rank;

CREATE VIEW similar_users AS FROM internal.alike(NULL, 10);
COMMENT ON VIEW similar_users IS 'One row per user and each of the ten users most like them.';
COMMENT ON COLUMN similar_users.user_id IS 'The user';
COMMENT ON COLUMN similar_users.handle IS 'The user''s handle';
COMMENT ON COLUMN similar_users.rank IS 'From 1, most alike first';
COMMENT ON COLUMN similar_users.other_id IS 'The user_id of the similar user';
COMMENT ON COLUMN similar_users.other_handle IS 'The similar user''s handle';
COMMENT ON COLUMN similar_users.similarity IS 'How alike their topics are, in wording and in meaning, up to 1';
COMMENT ON COLUMN similar_users.shared IS 'Up to four topics that both have, weightiest first. Empty if they are alike only in meaning';

CREATE VIEW community_members AS
SELECT members.community, members.user_id, accounts.handle
FROM internal.members AS members
INNER JOIN internal.accounts AS accounts ON members.user_id = accounts.user_id
WHERE members.community IS NOT NULL;
COMMENT ON VIEW community_members IS 'One row per user who is in a community.';
COMMENT ON COLUMN community_members.community IS 'Its number in communities';
COMMENT ON COLUMN community_members.user_id IS 'The user';
COMMENT ON COLUMN community_members.handle IS 'The user''s handle';

CREATE VIEW communities AS
WITH sizes AS (
    SELECT community, count(*) AS users, (SELECT count(*) FROM internal.members) - count(*) AS others
    FROM community_members
    GROUP BY community
),

held AS (
    SELECT members.community, tags.key, count(*) AS inside, sum(tags.count) AS mentions
    FROM internal.tags AS tags
    INNER JOIN internal.members AS members ON tags.user_id = members.user_id
    WHERE tags.method = 'interests'
    GROUP BY members.community, tags.key
),

counted AS (
    SELECT
        held.community, named.tag, mentions,
        inside, sizes.users, named.users - inside AS outside, others
    FROM held
    INNER JOIN sizes ON held.community = sizes.community
    INNER JOIN internal.interest_names AS named ON held.key = named.key
),

scored AS (
    SELECT
        community,
        tag,
        inside,
        mentions,
        round(internal.z_score(
            inside, users, outside, others, internal.prior(inside, users, outside, others)
        ), 6) AS z
    FROM counted
),

named AS (
    SELECT community, list(tag ORDER BY inside = 1, z DESC, mentions DESC, tag)[1:8] AS tags
    FROM scored
    GROUP BY community
)

SELECT
    sizes.community,
    coalesce(array_to_string(tags[1:3], ', '), '') AS name,
    sizes.users,
    coalesce(tags, []) AS tags
FROM sizes
LEFT JOIN named ON sizes.community = named.community;
COMMENT ON VIEW communities IS 'One row per community in the graph of similar users.';
COMMENT ON COLUMN communities.community IS 'From 1, largest first. The numbers can change when tweets are added';
COMMENT ON COLUMN communities.name IS 'Its first three tags';
COMMENT ON COLUMN communities.users IS 'How many members it has';
COMMENT ON COLUMN communities.tags IS 'The eight interests that most set its members apart from other users';

-- Regular expressions. A word matches its plural, and a phrase its hashtag. Scripts that are
-- written without spaces have no word boundaries.
CREATE MACRO internal.words(query) AS regexp_extract_all(lower(query), '[^\s"“”,]+');

CREATE MACRO internal.singular(word) AS
CASE WHEN regexp_matches(word, '\b(news|aids|mars|trans|windows)$') THEN word
ELSE regexp_replace(word, '([a-z]{2}[^siu\W])s$', '\1') END;

CREATE MACRO internal.bounded(pattern) AS
'(?i)(?:^|[^\p{Latin}\p{Cyrillic}\p{Greek}\d_])' || pattern
|| '(?:e?s)?(?:$|[^\p{Latin}\p{Cyrillic}\p{Greek}\d_])';

CREATE MACRO internal.phrase(query) AS internal.bounded(replace(
    regexp_escape(internal.singular(array_to_string(internal.words(query), ' '))), '\ ', '[\s_-]*'
));

CREATE MACRO internal.has_word(text, word) AS
word IS NULL OR regexp_matches(text, internal.bounded(regexp_escape(internal.singular(word))));

CREATE MACRO interested_in(wanted) AS TABLE
WITH found AS (
    SELECT user_id, key, topic, count, weight
    FROM user_topics
    WHERE len(internal.words(wanted)) > 0 AND (
        regexp_matches(topic, internal.phrase(ltrim(wanted, '# ')))
        OR key = internal.singular(regexp_replace(lower(wanted), '[^\pL\pN+]', '', 'g'))
    )
)

SELECT
    found.user_id,
    accounts.handle,
    first(found.topic ORDER BY tags.rank, weight DESC, found.key) AS topic,
    min(tags.rank) AS rank,
    max(found.count) AS count,
    round(max(weight)::DOUBLE, 3) AS weight
FROM found
INNER JOIN internal.accounts AS accounts ON found.user_id = accounts.user_id
LEFT JOIN internal.tags AS tags
    ON found.user_id = tags.user_id AND found.key = tags.key AND tags.method = 'interests'
GROUP BY found.user_id, accounts.handle
ORDER BY min(tags.rank) IS NULL, weight DESC, found.user_id;
COMMENT ON MACRO TABLE interested_in IS 'One row per user who has the tag, or a phrase that holds it, among their topics, keenest first. rank is NULL where it is not among their interests tags.';

CREATE MACRO compare_groups(first_ids, second_ids) AS TABLE
WITH sides AS (
    SELECT user_id, user_id IN (SELECT unnest(first_ids::VARCHAR[])) AS is_first
    FROM internal.members
    WHERE second_ids IS NULL
        OR user_id IN (SELECT unnest(list_concat(first_ids::VARCHAR[], second_ids::VARCHAR[])))
),

spellings AS (
    SELECT key, topic, count(*) AS users, count(*) FILTER (WHERE is_first) AS in_first
    FROM user_topics
    INNER JOIN sides ON user_topics.user_id = sides.user_id
    GROUP BY key, topic
),

counted AS (
    SELECT
        first(topic ORDER BY users DESC, topic DESC) AS topic,
        sum(in_first)::BIGINT AS a,
        (SELECT count(*) FROM sides WHERE is_first) AS a_size,
        sum(users - in_first)::BIGINT AS b,
        (SELECT count(*) FROM sides WHERE NOT is_first) AS b_size
    FROM spellings
    GROUP BY key
)

SELECT
    topic,
    a AS first_users,
    a / a_size AS first_share,
    b AS second_users,
    b / b_size AS second_share,
    round(internal.log_odds(a, a_size, b, b_size, internal.prior(a, a_size, b, b_size)), 6) AS log_odds,
    round(internal.z_score(a, a_size, b, b_size, internal.prior(a, a_size, b, b_size)), 6) AS z
FROM counted
WHERE a_size > 0 AND b_size > 0
ORDER BY z DESC, topic;
COMMENT ON MACRO TABLE compare_groups IS 'One row per topic, from the most typical of the first list of user ids to the most typical of the second. A NULL second list is everyone else.';

-- One row per dated tweet in use. Times are UTC, whatever the reader's time zone.
CREATE VIEW internal.dated_tweets AS
SELECT tweets.tweet_id, tweets.user_id, make_timestamp(epoch_us(tweets.created_at)) AS posted
FROM tweets
INNER JOIN internal.tweet_words AS words ON tweets.tweet_id = words.tweet_id
WHERE words.status = 'used' AND tweets.created_at IS NOT NULL;

-- One row per interests tag and dated tweet behind it.
CREATE VIEW internal.dated_tags AS
SELECT tags.user_id, tags.key, tags.tag, make_timestamp(epoch_us(tweets.created_at)) AS posted
FROM tag_tweets AS uses
INNER JOIN internal.tags AS tags ON uses.user_id = tags.user_id AND uses.rank = tags.rank
INNER JOIN tweets ON uses.user_id = tweets.user_id AND uses.tweet_id = tweets.tweet_id
WHERE tags.method = 'interests' AND tweets.created_at IS NOT NULL;

CREATE MACRO tags_by_period(unit, who) AS TABLE
WITH active AS (
    SELECT date_trunc(unit, posted)::DATE AS period, count(DISTINCT user_id) AS users
    FROM internal.dated_tweets
    WHERE who IS NULL OR user_id = who
    GROUP BY ALL
),

used AS (
    SELECT
        date_trunc(unit, posted)::DATE AS period,
        key,
        count(DISTINCT user_id) AS users,
        count(*) AS tweets
    FROM internal.dated_tags
    WHERE who IS NULL OR user_id = who
    GROUP BY ALL
)

SELECT
    used.period,
    row_number() OVER (
        PARTITION BY used.period ORDER BY used.users DESC, used.tweets DESC, used.key
    ) AS rank,
    named.tag,
    used.users,
    used.users / active.users AS share,
    used.tweets
FROM used
INNER JOIN active ON used.period = active.period
INNER JOIN internal.interest_names AS named ON used.key = named.key
ORDER BY used.period, rank;
COMMENT ON MACRO TABLE tags_by_period IS 'One row per period and interests tag tweeted in it. unit is day, week, month, quarter or year; who is a user_id, or NULL for everyone. share is of the users who tweeted in the period.';

-- Each user is compared with themselves, so that a change in who was collected is no trend. Their
-- hypergeometric z-scores are combined by Stouffer's method, capped so that nobody decides alone.
CREATE MACRO tag_trends(since, who) AS TABLE
WITH dated AS MATERIALIZED (
    SELECT user_id, posted
    FROM internal.dated_tweets
    WHERE who IS NULL OR user_id = who
),

split AS (
    SELECT coalesce(since::DATE, median(posted)::DATE) AS day
    FROM dated
),

timelines AS (
    SELECT user_id, count(*)::DOUBLE AS total, count(*) FILTER (WHERE posted >= day) AS total_after
    FROM dated, split
    GROUP BY user_id
),

uses AS (
    SELECT user_id, key, count(*) AS held, count(*) FILTER (WHERE posted >= day) AS held_after
    FROM internal.dated_tags, split
    WHERE who IS NULL OR user_id = who
    GROUP BY user_id, key
),

changes AS (
    SELECT
        key,
        held,
        held_after,
        total,
        total_after,
        (held_after - held * total_after / total) / sqrt(
            held * (total - held) * total_after * (total - total_after) / total ^ 2 / (total - 1)
        ) AS z
    FROM uses
    INNER JOIN timelines ON uses.user_id = timelines.user_id
    WHERE total_after > 0 AND total_after < total AND held < total
),

combined AS (
    SELECT
        key,
        count(*) AS users,
        sum(held - held_after) / sum(total - total_after) AS share_before,
        sum(held_after) / sum(total_after) AS share_after,
        -- Summed as decimals, so that the order of rows cannot change the last digit.
        round(sum(greatest(least(z, 3), -3)::DECIMAL(10, 8))::DOUBLE / sqrt(count(*)), 4) AS z
    FROM changes
    GROUP BY key
)

SELECT
    named.tag,
    CASE WHEN z >= 2 THEN 'rising' WHEN z <= -2 THEN 'fading' ELSE 'steady' END AS trend,
    z,
    combined.users,
    share_before,
    share_after,
    (SELECT day FROM split) AS split_on
FROM combined
INNER JOIN internal.interest_names AS named ON combined.key = named.key
ORDER BY z DESC, share_after - share_before DESC, named.tag;
COMMENT ON MACRO TABLE tag_trends IS 'One row per interests tag, from rising to fading: its share of its users'' tweets before and after a date. since is that date, or NULL for the median tweet''s; who is a user_id, or NULL for everyone.';

CREATE MACRO word_graph(user_ids) AS TABLE
WITH nodes AS MATERIALIZED (
    SELECT user_id, key AS stem, min(tag) AS word
    FROM internal.tags
    WHERE method <> 'interests' AND rank <= 10 AND user_id IN (SELECT unnest(user_ids::VARCHAR[]))
    GROUP BY user_id, key
),

written AS (
    SELECT tweets.user_id, tweets.tweet_id, unnest(string_split(words.stems, ' ')) AS stem
    FROM tweets
    INNER JOIN internal.tweet_words AS words ON tweets.tweet_id = words.tweet_id
    WHERE tweets.user_id IN (SELECT user_id FROM nodes)
),

held AS MATERIALIZED (
    SELECT DISTINCT written.user_id, written.tweet_id, nodes.word
    FROM written
    INNER JOIN nodes ON written.user_id = nodes.user_id AND written.stem = nodes.stem
    WHERE written.stem <> ''
)

SELECT one.user_id, one.word, two.word AS other, count(*) AS tweets
FROM held AS one
INNER JOIN held AS two ON one.tweet_id = two.tweet_id AND one.word < two.word
GROUP BY ALL;
COMMENT ON MACRO TABLE word_graph IS 'One row per edge of the listed users'' TextRank graphs, among their first ten TextRank and TF-IDF tags. tweets is how many hold both words.';

-- A scan, since an index would cost every run more than it saves a search. The patterns are
-- constants, which DuckDB compiles once; the first is the cheap one that most tweets fail.
CREATE MACRO search_tweets(query) AS TABLE
WITH found AS MATERIALIZED (
    SELECT tweet_id, user_id, handle, created_at, kind, text
    FROM tweets
    WHERE CASE WHEN regexp_matches(
        text, '(?i)' || regexp_escape(internal.singular(internal.words(query)[1]))
    ) THEN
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
COMMENT ON MACRO TABLE search_tweets IS 'One row per tweet that holds all the words, best first, 10,000 at most. label is set where the words are a recognised entity.';
