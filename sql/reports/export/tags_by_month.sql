-- One row per month and interest.
FROM tags_by_period('month', NULL);
