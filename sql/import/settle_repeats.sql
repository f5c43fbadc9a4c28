-- Makes one tweet of each repeated id's copies. Every choice is a minimum or a maximum, so it
-- is the same whichever copy came first. The ids are taken in $parts parts, to bound memory.
CREATE OR REPLACE TEMP TABLE ids AS
FROM repeated WHERE hash(tweet_id) % $parts = $part;

-- One row per copy that differs from what is stored, and then the stored copies of those ids.
CREATE OR REPLACE TEMP TABLE copies AS
SELECT tweet_id, author, created_at, kind, text FROM staged SEMI JOIN ids USING (tweet_id)
EXCEPT
SELECT tweet_id, coalesce(source_author, user_id), created_at, kind, text
FROM tweets SEMI JOIN ids USING (tweet_id);

INSERT INTO copies
SELECT tweet_id, coalesce(source_author, user_id), created_at, kind, text
FROM tweets SEMI JOIN copies USING (tweet_id);

-- A row number, or an id that a spreadsheet rounded, can stand for different tweets. The first
-- by text keeps it, and the others get a suffix.
CREATE OR REPLACE TEMP TABLE parted AS
WITH doubtful AS (
    SELECT
        copies.rowid AS copy,
        copies.*,
        authors.user_id,
        first_value({'user_id': authors.user_id, 'created_at': created_at, 'text': text}) OVER (
            PARTITION BY tweet_id ORDER BY left(text, 100), authors.user_id, created_at
        ) AS keeper
    FROM copies
    INNER JOIN authors USING (author)
    WHERE regexp_matches(tweet_id, '^\d{15}0+$')
        OR NOT regexp_matches(tweet_id, '^(\d{10,}$|made:|bluesky:|mastodon:)')
)

SELECT copy, tweet_id || '~' || left(md5(author || chr(31) || text), 12) AS tweet_id
FROM doubtful
WHERE user_id != keeper.user_id OR (
    left(text, 100) != left(keeper.text, 100)
    AND (length(tweet_id) > 15 OR (created_at = keeper.created_at) IS NOT TRUE)
);

UPDATE copies SET tweet_id = parted.tweet_id FROM parted WHERE copies.rowid = parted.copy;

DELETE FROM copies
WHERE contains(tweet_id, '~')
    AND sha256(tweet_id) IN (SELECT hash FROM internal.forgotten WHERE kind = 'tweet');

DELETE FROM tweets WHERE tweet_id IN (SELECT tweet_id FROM copies);

INSERT INTO tweets
WITH settled AS (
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
    QUALIFY row_number() OVER same_id = 1
)

SELECT tweet_id, user_id, handle, created_at, kind, text, if_only_handle(author)
FROM settled
INNER JOIN authors USING (author);
