-- Everyone's TF-IDF follows from IDF, and tagging redoes it whenever any one user is out of date.
UPDATE internal.user_scores
SET fingerprint = 0
WHERE user_id = (SELECT min(user_id) FROM internal.user_scores);
