-- What makes two copies one tweet. Finding duplicates and forgetting both go by these macros.

-- The same for any row order, and in any workspace.
CREATE OR REPLACE TEMP MACRO made_id(name, created_at, text) AS
    'made:' || left(md5(concat_ws(chr(31), lower(name), epoch_ms(created_at) // 1000, text)), 24);

-- A row number, or an id that a spreadsheet rounded, can stand for different tweets.
CREATE OR REPLACE TEMP MACRO is_doubtful(id) AS
    regexp_matches(id, '^\d{15}0+$') OR NOT regexp_matches(id, '^(\d{10,}$|made:|bluesky:|mastodon:)');

CREATE OR REPLACE TEMP MACRO is_real(id) AS NOT is_doubtful(id) AND NOT starts_with(id, 'made:');

-- The id that the file gave, without the suffix that tells such tweets apart.
CREATE OR REPLACE TEMP MACRO given_id(id) AS
    CASE WHEN contains(id, '~') THEN regexp_replace(id, '~[0-9a-f]{12}$', '') ELSE id END;

-- One author's copies under a doubtful id are one tweet if they share their opening or their time.
CREATE OR REPLACE TEMP MACRO opening(text) AS left(text, 100);

CREATE OR REPLACE TEMP MACRO telling_time(id, created_at) AS
    CASE WHEN length(id) <= 15 THEN epoch_ms(created_at) END;

CREATE OR REPLACE TEMP MACRO number_marks(id, alias, created_at, text) AS [
    sha256(concat_ws(chr(31), given_id(id), alias, part))
    FOR part IN [opening(text), telling_time(given_id(id), created_at)::VARCHAR] IF part IS NOT NULL
];

-- A copy without a real id is its author's tweet of the same text and moment. Spreadsheets drop
-- the seconds, and some files have no times.
CREATE OR REPLACE TEMP MACRO same_moment(one, other) AS (abs(epoch(one) - epoch(other)) < 60) IS NOT FALSE;

-- A labelled text has no author or time. Tools split its words, and mask its links and mentions.
CREATE OR REPLACE TEMP MACRO wording(text) AS coalesce(
    nullif(regexp_replace(
        lower(text),
        '^rt\b|https? ?: ?// ?\S+|\b(http)?url\d*\b|@ ?\w+|& ?(amp|lt|gt) ?;|[^\pL\pN]', '', 'g'
    ), ''),
    regexp_replace(text, '\s', '', 'g')
);

CREATE OR REPLACE TEMP MACRO platform_of(author) AS
    CASE WHEN regexp_matches(author, '^(bluesky|mastodon):') THEN split_part(author, ':', 1) ELSE 'x' END;

CREATE OR REPLACE TEMP MACRO handle_key(author, handle) AS
    platform_of(author) || ':@' || lower(handle);

CREATE OR REPLACE TEMP MACRO if_only_handle(author) AS
    CASE WHEN starts_with(author, 'x:@') THEN author END;
