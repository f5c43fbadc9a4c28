-- One row: the U of IDF.
SELECT count(*) AS users FROM users WHERE is_english;
