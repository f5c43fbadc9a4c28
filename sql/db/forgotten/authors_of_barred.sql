-- One row per author of a `fetched` tweet that is forgotten, by its id or its wording.
SELECT DISTINCT author
FROM fetched
WHERE sha256(tweet_id) IN (SELECT hash FROM internal.forgotten WHERE kind = 'tweet')
    OR sha256(wording(text)) IN (SELECT hash FROM internal.forgotten WHERE kind = 'text');
