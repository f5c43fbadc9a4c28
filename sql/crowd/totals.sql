-- One row: what the stored consensus holds.
SELECT
    (SELECT count(*) FROM crowd_items) AS items,
    (SELECT count(*) FROM internal.consensus_tags WHERE weight = 0) AS "items without a usable answer",
    (SELECT count(*) FROM crowd_answers WHERE status = 'answered') AS answers,
    (SELECT count(*) FROM workers) AS workers,
    (SELECT count(*) FROM workers WHERE is_spam) AS "workers flagged as spam",
    (SELECT count(*) FROM consensus) AS "consensus entities";
