-- One row: the sizes from which an import's counts follow.
SELECT
    (SELECT count(*) FROM staged) AS staged,
    (SELECT count(*) FROM tweets) AS stored,
    (SELECT count(*) FROM tweets WHERE kind = 'reply') AS replies;
