-- Stores the sightings, and one account for each user who has tweets.
INSERT INTO staged_sightings FROM internal.sightings;

DELETE FROM internal.sightings;

INSERT INTO internal.sightings BY NAME
SELECT user_id, handle, source, max(seen_at) AS seen_at
FROM staged_sightings
WHERE user_id IN (SELECT author FROM authors WHERE NOT (is_forgotten OR is_withdrawn))
GROUP BY ALL;

DELETE FROM internal.accounts;

INSERT INTO internal.accounts
SELECT DISTINCT user_id, handle, platform_of(user_id)
FROM authors
WHERE user_id IN (SELECT DISTINCT user_id FROM tweets)
ORDER BY user_id;
