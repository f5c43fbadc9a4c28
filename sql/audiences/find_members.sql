-- One row per typed name and user with topics who goes by one of its spellings.
WITH wanted AS (
    SELECT unnest($typed::VARCHAR[]) AS typed, unnest($spelled::VARCHAR[]) AS name
),

known AS (
    SELECT user_id, unnest([lower(user_id), lower(handle)]) AS name
    FROM internal.accounts
    SEMI JOIN internal.members USING (user_id)
)

SELECT DISTINCT typed, user_id
FROM wanted
INNER JOIN known USING (name);
