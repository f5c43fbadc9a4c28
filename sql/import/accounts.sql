-- Stores the sightings, and one account for each user who has tweets.
DELETE FROM internal.sightings;

INSERT INTO internal.sightings
FROM all_sightings
WHERE user_id IN (SELECT author FROM authors WHERE NOT is_forgotten);

DELETE FROM internal.accounts;

INSERT INTO internal.accounts
SELECT DISTINCT user_id, handle, platform_of(user_id)
FROM authors
WHERE user_id IN (SELECT DISTINCT user_id FROM tweets)
ORDER BY user_id;
