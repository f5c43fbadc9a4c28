-- One row per label and name, for the $limit names of each label that most users mention, out of
-- ten times as many with most mentions. An @mention is left out: it may name a forgotten user.
WITH spellings AS (
    SELECT label, text, count(*) AS mentions
    FROM entities
    GROUP BY label, text
),

common AS (
    SELECT label, lower(text) AS name, max((mentions, text))[2] AS spelling
    FROM spellings
    GROUP BY label, name
    QUALIFY row_number() OVER (PARTITION BY label ORDER BY sum(mentions) DESC, name) <= 10 * $limit
),

named AS (
    SELECT common.label, spelling AS text, count(DISTINCT user_id) AS users, count(*) AS mentions
    FROM entities
    INNER JOIN common ON entities.label = common.label AND lower(entities.text) = name
    INNER JOIN tweets USING (tweet_id)
    WHERE NOT contains(tweets.text, '@' || ltrim(entities.text, '@'))
    GROUP BY common.label, spelling
)

SELECT label, text, users
FROM named
QUALIFY row_number() OVER (PARTITION BY label ORDER BY users DESC, mentions DESC, text) <= $limit
ORDER BY label, users DESC, mentions DESC, text;
