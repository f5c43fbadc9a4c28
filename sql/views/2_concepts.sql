-- Concepts and categories.

CREATE VIEW concepts AS
SELECT concept_id, name, type, category FROM internal.concepts
UNION ALL
SELECT concept_id, min(tag), 'term', NULL
FROM internal.tags
WHERE starts_with(concept_id, 'term:')
GROUP BY concept_id;
COMMENT ON VIEW concepts IS 'One row per shipped concept, and per other term that is somebody''s interest.';
COMMENT ON COLUMN concepts.concept_id IS 'Its type and name, such as team:manchester-united';
COMMENT ON COLUMN concepts.name IS 'As it is spelled in user_tags';
COMMENT ON COLUMN concepts.type IS 'team, show, place, pastime and so on; term if the shipped table lacks it';
COMMENT ON COLUMN concepts.category IS 'Its row in categories; NULL for places, terms and a few others';

CREATE VIEW categories AS SELECT category, parent, iab_id FROM internal.categories;
COMMENT ON VIEW categories IS 'One row per category, shipped or from categories.txt.';
COMMENT ON COLUMN categories.category IS 'Its name';
COMMENT ON COLUMN categories.parent IS 'The top category that it is below; NULL at the top';
COMMENT ON COLUMN categories.iab_id IS 'The nearest id in IAB Tech Lab''s Content Taxonomy 3.1, if there is one';

CREATE VIEW tweet_categories AS
SELECT tweet_id, category, (packed % 128) / 100 AS probability
FROM (SELECT tweet_id, unnest(categories) AS packed FROM internal.tweet_meanings) AS own
INNER JOIN internal.categories AS known ON known.number = packed // 128;
COMMENT ON VIEW tweet_categories IS 'One row per used tweet and category that it is about, at both levels.';
COMMENT ON COLUMN tweet_categories.tweet_id IS 'The tweet';
COMMENT ON COLUMN tweet_categories.category IS 'The category';
COMMENT ON COLUMN tweet_categories.probability IS 'The classifier''s estimate, from 0.4 up';

CREATE VIEW tweet_concepts AS
SELECT tweet_id, concept_id
FROM (SELECT tweet_id, unnest(concepts) AS number FROM internal.tweet_meanings) AS named
INNER JOIN internal.concepts AS known ON known.number = named.number;
COMMENT ON VIEW tweet_concepts IS 'One row per used tweet and shipped concept that it names, or names a part of.';
COMMENT ON COLUMN tweet_concepts.tweet_id IS 'The tweet';
COMMENT ON COLUMN tweet_concepts.concept_id IS 'The concept';

CREATE VIEW user_categories AS
SELECT own.user_id, accounts.handle, known.category, own.tweets, own.share
FROM internal.user_categories AS own
INNER JOIN internal.categories AS known ON known.number = own.sub
INNER JOIN internal.accounts AS accounts ON own.user_id = accounts.user_id;
COMMENT ON VIEW user_categories IS 'One row per user and category that is a real interest of theirs, at both levels.';
COMMENT ON COLUMN user_categories.user_id IS 'The user';
COMMENT ON COLUMN user_categories.handle IS 'The user''s handle';
COMMENT ON COLUMN user_categories.category IS 'The category';
COMMENT ON COLUMN user_categories.tweets IS 'Their tweets about it';
COMMENT ON COLUMN user_categories.share IS 'Those as a share of their used tweets';
