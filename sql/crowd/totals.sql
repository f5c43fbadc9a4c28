-- One row: what the stored consensus holds.
SELECT
    (SELECT count(*) FROM crowd_items) AS items,
    (SELECT count(*) FROM internal.consensus_tags WHERE weight = 0) AS items_unanswered,
    (SELECT count(*) FROM crowd_answers WHERE status = 'answered') AS answers,
    (SELECT count(*) FROM workers) AS workers,
    (SELECT count(*) FROM workers WHERE is_spam) AS spammers,
    (SELECT count(*) FROM consensus) AS consensus_entities;
