-- One row per held entity that is to be judged, with its text: all of them if the screen $is_new.
-- Offsets mean nothing in a tweet that has changed since, and that tweet will be read again.
CREATE OR REPLACE TEMP TABLE waiting AS
SELECT held.* EXCLUDE (is_judged), substring(text, start_char + 1, end_char - start_char) AS text
FROM internal.held_entities AS held
INNER JOIN tweets USING (tweet_id)
LEFT JOIN internal.extracted USING (tweet_id)
WHERE ($is_new OR NOT is_judged) AND coalesce(text_digest = md5_number_lower(text), true);

-- One row per text to judge.
SELECT text FROM waiting
UNION
SELECT text FROM entities WHERE $is_new;
