-- Keeps only the latest study's rows.
DELETE FROM learning_curve;
INSERT INTO learning_curve BY NAME SELECT * FROM study;
