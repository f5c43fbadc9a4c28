-- Makes one tweet of each loose id's copies, after take_out.sql. Every choice is a minimum or a
-- maximum, so it is the same whichever copy came first.
INSERT INTO copies
SELECT * REPLACE (given_id(tweet_id) AS tweet_id)
FROM staged
WHERE given_id(tweet_id) IN (FROM loose);

-- Of different tweets under one doubtful id, the first by text keeps it, and the others get a suffix.
CREATE OR REPLACE TEMP TABLE parted AS
WITH doubtful AS (
    SELECT
        copies.rowid AS copy,
        copies.*,
        authors.user_id,
        first_value({'user_id': authors.user_id, 'created_at': created_at, 'text': text}) OVER (
            PARTITION BY tweet_id ORDER BY opening(text), authors.user_id, created_at
        ) AS keeper
    FROM copies
    INNER JOIN authors USING (author)
    WHERE is_doubtful(tweet_id)
)

SELECT copy, tweet_id || '~' || left(md5(author || chr(31) || text), 12) AS tweet_id
FROM doubtful
WHERE user_id != keeper.user_id OR (
    opening(text) != opening(keeper.text)
    AND (telling_time(tweet_id, created_at) = telling_time(tweet_id, keeper.created_at)) IS NOT TRUE
);

UPDATE copies SET tweet_id = parted.tweet_id FROM parted WHERE copies.rowid = parted.copy;

CREATE OR REPLACE TEMP TABLE settled AS
SELECT
    tweet_id,
    -- An account's id sorts before x:@handle.
    min(author) OVER same_id AS author,
    min(created_at) OVER same_id AS created_at,
    -- Alphabetical order is also the order of precedence: original, quote, reply, repost.
    max(kind) OVER same_id AS kind,
    text
FROM copies
WINDOW same_id AS (
    PARTITION BY tweet_id ORDER BY fullness(text) DESC, text
    ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING
)
QUALIFY row_number() OVER same_id = 1;

INSERT INTO tweets
SELECT tweet_id, user_id, handle, created_at, kind, text, if_only_handle(author)
FROM settled
INNER JOIN authors USING (author);

CREATE OR REPLACE TEMP TABLE compared AS
SELECT DISTINCT
    copies.*,
    copies.author = settled.author
    AND copies.created_at IS NOT DISTINCT FROM settled.created_at
    AND copies.kind = settled.kind
    AND copies.text = settled.text AS is_as_stored
FROM copies
INNER JOIN settled USING (tweet_id);

INSERT INTO internal.origins SELECT tweet_id, source FROM compared WHERE is_as_stored;
INSERT INTO internal.variants SELECT * EXCLUDE (is_as_stored) FROM compared WHERE NOT is_as_stored;
