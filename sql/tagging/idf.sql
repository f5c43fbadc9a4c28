-- One row per stem: ln(U / U_i), Wu, Zhang and Ostendorf, section 3.2.1.
-- U includes English users who have no candidate words.
DELETE FROM idf;

INSERT INTO idf
SELECT
    stem,
    count(*) AS user_count,
    -- DuckDB's log() is base 10.
    ln((SELECT count(*) FROM users WHERE is_english) / count(*)) AS idf
FROM user_stems
GROUP BY stem;
