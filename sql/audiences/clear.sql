DELETE FROM user_topics;
DELETE FROM internal.members;
DELETE FROM internal.neighbours;
DELETE FROM internal.audience_recipe;

-- One row: how many users there are to do.
SELECT count(*) FROM internal.user_scores WHERE is_english;
