-- Adds a round of the labelling loop.
INSERT INTO labelling_rounds
SELECT count(*) + 1, now(), $model, $items, $f1, $gain, $error, $queued, $outcome
FROM labelling_rounds;
