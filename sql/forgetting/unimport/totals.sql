-- One row: the sizes from which the counts of a run that removes things follow.
SELECT
    (SELECT count(*) FROM tweets) AS tweets,
    (SELECT count(*) FROM internal.accounts) AS users,
    (SELECT count(*) FROM crowd_items) AS items,
    (SELECT count(*) FROM crowd_answers) AS answers;
