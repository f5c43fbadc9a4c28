-- `repeated`: one row per id that more than one copy claims, staged or stored.
CREATE OR REPLACE TEMP TABLE repeated AS
SELECT tweet_id
FROM (SELECT tweet_id FROM staged UNION ALL SELECT tweet_id FROM tweets)
GROUP BY tweet_id
HAVING count(*) > 1;

SELECT count(*) AS repeated FROM repeated;
