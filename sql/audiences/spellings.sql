-- One row per way that a candidate stem is spelled.
SELECT DISTINCT spelling
FROM user_stems;
