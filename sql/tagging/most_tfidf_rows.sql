-- One row: the most rows that tfidf.sql can give.
SELECT least((SELECT count(*) FROM internal.user_scores) * $depth, (SELECT count(*) FROM user_stems));
