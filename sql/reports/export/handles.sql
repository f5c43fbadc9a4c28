-- One row per user and handle that they have been seen with.
SELECT user_id, handle FROM internal.accounts
UNION
SELECT user_id, handle FROM internal.sightings WHERE handle IS NOT NULL;
