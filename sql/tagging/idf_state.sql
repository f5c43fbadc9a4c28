-- One row: the fingerprint of what IDF and TF-IDF depend on, and whether they were made from that.
WITH today AS (
    SELECT hash(sum(hash(user_id, fingerprint)), $weighting) AS made FROM internal.user_scores
)

SELECT made, made IN (FROM internal.idf_recipe) AS is_current FROM today;
