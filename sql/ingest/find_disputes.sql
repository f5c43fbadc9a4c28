-- Looks at one of $parts parts of the repeated ids, to bound memory. A copy that is just as its
-- stored tweet is only noted. `loose` gets the ids of the others, and one row says how many.
CREATE OR REPLACE TEMP TABLE ids AS
FROM repeated WHERE hash(id) % $parts = $part;

CREATE OR REPLACE TEMP TABLE matched AS
SELECT given_id(staged.tweet_id) AS id, tweets.tweet_id, staged.source
FROM (FROM staged WHERE given_id(tweet_id) IN (FROM ids)) AS staged
LEFT JOIN (FROM tweets WHERE given_id(tweet_id) IN (FROM ids)) AS tweets
    ON given_id(staged.tweet_id) = given_id(tweets.tweet_id)
    AND staged.author = coalesce(tweets.source_author, tweets.user_id)
    AND staged.created_at IS NOT DISTINCT FROM tweets.created_at
    AND staged.kind = tweets.kind
    AND staged.text = tweets.text;

INSERT INTO internal.origins
SELECT tweet_id, source FROM matched WHERE tweet_id IS NOT NULL
EXCEPT
FROM internal.origins WHERE source IN (SELECT DISTINCT source FROM matched);

CREATE OR REPLACE TEMP TABLE loose AS
SELECT DISTINCT id FROM matched WHERE tweet_id IS NULL;

SELECT count(*) AS disputed FROM loose;
