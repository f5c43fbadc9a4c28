-- Topics, similar users and communities.

CREATE TABLE user_topics (
    user_id VARCHAR NOT NULL,
    key VARCHAR NOT NULL,
    topic VARCHAR NOT NULL,
    count INTEGER NOT NULL,
    weight FLOAT NOT NULL
);
COMMENT ON TABLE user_topics IS 'One row per user and topic: their interests tags and categories, and their other words most likely to name an interest.';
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
