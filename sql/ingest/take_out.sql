-- Takes the tweets under the given ids in `loose` out of storage. `copies` has every copy of them.
CREATE OR REPLACE TEMP TABLE copies AS
SELECT * REPLACE (given_id(tweet_id) AS tweet_id)
FROM stored_copies
WHERE given_id(tweet_id) IN (FROM loose);

INSERT INTO taken_out
SELECT tweet_id, user_id, hash(text) FROM tweets WHERE given_id(tweet_id) IN (FROM loose);

DELETE FROM tweets WHERE given_id(tweet_id) IN (FROM loose);
DELETE FROM internal.origins WHERE given_id(tweet_id) IN (FROM loose);
DELETE FROM internal.variants WHERE given_id(tweet_id) IN (FROM loose);
