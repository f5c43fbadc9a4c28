-- One row: the fingerprint of today's tags, and whether the stored audiences were made from them.
-- Members are counted because forgetting deletes their rows.
WITH today AS (
    SELECT hash(sum(hash(user_id, fingerprint)), (SELECT count(*) FROM internal.members), $code) AS made
    FROM internal.user_scores
)

SELECT made, made IN (SELECT fingerprint FROM internal.audience_recipe) AS is_current
FROM today;
