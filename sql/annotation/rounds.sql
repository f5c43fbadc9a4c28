-- One row per round of the labelling loop, oldest first.
SELECT * EXCLUDE (round, finished_at) FROM labelling_rounds ORDER BY round;
