-- One row: the figures at the head of the report.
SELECT
    (SELECT count(*) FROM tweets) AS tweets,
    (SELECT min(created_at)::DATE FROM tweets) AS first_day,
    (SELECT max(created_at)::DATE FROM tweets) AS last_day,
    (SELECT count(*) FROM internal.accounts) AS users,
    (SELECT count(*) FROM internal.user_scores WHERE NOT is_english) AS foreign_users,
    (SELECT count(DISTINCT user_id) FROM internal.tags) AS tagged_users,
    (SELECT count(*) FROM internal.interest_names) AS interests,
    (SELECT count(DISTINCT community) FROM internal.members) AS communities,
    (SELECT count(*) FROM imports) AS files,
    (SELECT count(*) FROM unreadable_records) AS unreadable,
    (SELECT coalesce(sum(count), 0)::BIGINT FROM internal.withheld) AS withheld;
