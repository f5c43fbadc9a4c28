-- Entities are screened like tags, and views are applied apart from the migrations.

-- One row per entity that is not in `entities`: withheld, blocked or not yet judged. It has no
-- text, but can be put back from its tweet when the lists change.
CREATE TABLE internal.held_entities (
    tweet_id VARCHAR NOT NULL,
    start_char INTEGER NOT NULL,
    end_char INTEGER NOT NULL,
    label VARCHAR NOT NULL,
    confidence FLOAT NOT NULL,
    model VARCHAR NOT NULL,
    is_judged BOOLEAN NOT NULL
);

-- At most one row: a digest of the screen that judged the entities.
CREATE TABLE internal.entity_screen (digest VARCHAR NOT NULL);

COMMENT ON TABLE entities IS 'One row per entity that the recogniser found in a tweet, unless it is blocked or withheld.';

-- At most one row: a digest of the files in sql/views that were last applied.
CREATE TABLE internal.views_recipe (digest VARCHAR NOT NULL);
