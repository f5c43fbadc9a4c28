-- `repeated`: one row per given id that more than one copy claims, at least one of them staged.
CREATE OR REPLACE TEMP TABLE repeated AS
SELECT given_id(tweet_id) AS id
FROM (
    SELECT tweet_id, true AS is_staged FROM staged
    UNION ALL
    SELECT tweet_id, false FROM tweets
)
GROUP BY id
HAVING count(*) > 1 AND bool_or(is_staged);

SELECT count(*) AS repeated FROM repeated;
