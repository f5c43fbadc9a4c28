-- Similar users, communities, and comparing groups.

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
),

about AS (
    SELECT members.community, known.category, sum(own.share::DECIMAL(5, 4)) AS shares
    FROM internal.user_categories AS own
    INNER JOIN internal.members AS members ON own.user_id = members.user_id
    INNER JOIN internal.categories AS known ON known.number = own.sub
    WHERE known.parent IS NULL
    GROUP BY members.community, known.category
)

SELECT
    sizes.community,
    coalesce(array_to_string(tags[1:3], ', '), '') AS name,
    sizes.users,
    coalesce(tags, []) AS tags,
    (
        SELECT first(category ORDER BY shares DESC, category)
        FROM about
        WHERE about.community = sizes.community
    ) AS category
FROM sizes
LEFT JOIN named ON sizes.community = named.community;
COMMENT ON VIEW communities IS 'One row per community in the graph of similar users.';
COMMENT ON COLUMN communities.community IS 'From 1, largest first. The numbers can change when tweets are added';
COMMENT ON COLUMN communities.name IS 'Its first three tags';
COMMENT ON COLUMN communities.users IS 'How many members it has';
COMMENT ON COLUMN communities.tags IS 'The eight interests that most set its members apart from other users';
COMMENT ON COLUMN communities.category IS 'The top category that its members write most about';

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
