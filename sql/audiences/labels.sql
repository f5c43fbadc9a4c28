-- One row per label of the stored entities.
SELECT DISTINCT label FROM entities ORDER BY label;
