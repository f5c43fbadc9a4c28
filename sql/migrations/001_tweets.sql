-- Accounts and their tweets, as imported.
CREATE TABLE internal.accounts (
    user_id VARCHAR NOT NULL,
    handle VARCHAR NOT NULL,
    platform VARCHAR NOT NULL
);

CREATE TABLE tweets (
    tweet_id VARCHAR NOT NULL,
    user_id VARCHAR NOT NULL,
    handle VARCHAR NOT NULL,
    created_at TIMESTAMPTZ,
    kind VARCHAR NOT NULL,
    text VARCHAR NOT NULL
);
