-- One row per label and name, for the $limit names of each label that most users mention.
-- An @mention is left out: it may name somebody who has been forgotten.
WITH named AS (
    SELECT label, entities.text, count(DISTINCT user_id) AS users, count(*) AS mentions
    FROM entities
    INNER JOIN tweets USING (tweet_id)
    WHERE NOT contains(tweets.text[greatest(start_char, 1):end_char], '@')
    GROUP BY label, entities.text
)

SELECT label, text, users
FROM named
QUALIFY row_number() OVER (PARTITION BY label ORDER BY users DESC, mentions DESC, text) <= $limit
ORDER BY label, users DESC, mentions DESC, text;
