-- Deletes what belongs to tweets that are gone, and to users who are gone or about to be replaced.
DELETE FROM internal.tweet_words
WHERE tweet_id NOT IN (SELECT tweet_id FROM tweets);

CREATE TEMP TABLE current_users AS
SELECT user_id
FROM internal.user_scores
SEMI JOIN tweets USING (user_id)
ANTI JOIN replaced USING (user_id);

DELETE FROM internal.user_scores WHERE user_id NOT IN (FROM current_users);
DELETE FROM user_stems WHERE user_id NOT IN (FROM current_users);
DELETE FROM tag_tweets WHERE user_id NOT IN (FROM current_users);
DELETE FROM internal.tweet_meanings WHERE user_id NOT IN (FROM current_users);
DELETE FROM internal.user_categories WHERE user_id NOT IN (FROM current_users);
-- Any change moves every IDF, and so every user's TF-IDF.
DELETE FROM internal.tags WHERE method = 'tfidf' OR user_id NOT IN (FROM current_users);
DELETE FROM internal.withheld WHERE method = 'tfidf' OR user_id NOT IN (FROM current_users);
