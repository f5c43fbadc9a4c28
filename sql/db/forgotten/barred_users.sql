-- One row per stored user who must go: withdrawn, or shown by a new sighting to be forgotten.
SELECT DISTINCT user_id
FROM internal.sightings
WHERE user_id IN (SELECT author FROM authors WHERE is_forgotten OR is_withdrawn);
