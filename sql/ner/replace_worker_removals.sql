-- Keeps only the latest study's rows.
DELETE FROM worker_removals;
INSERT INTO worker_removals BY NAME SELECT * FROM study;
