-- Adds `batch` to the staged tweets, and its handles to the staged sightings.
INSERT INTO staged
SELECT
    coalesce(tweet_id, made_id(coalesce(handle, author), created_at, text)),
    $source,
    author,
    created_at,
    kind,
    text
FROM batch;

INSERT INTO staged_sightings SELECT *, $source FROM sightings;
