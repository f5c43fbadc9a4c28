-- One row per distinct text among `texts` that is forgotten, by the id that it is named with or by
-- its wording. The text of a tweet that is still stored is somebody else's too.
SELECT text
FROM texts
WHERE NOT is_doubtful(name) AND sha256(name) IN (SELECT hash FROM internal.forgotten WHERE kind = 'tweet')
UNION
SELECT text
FROM texts
ANTI JOIN tweets USING (text)
WHERE sha256(wording(text)) IN (SELECT hash FROM internal.forgotten WHERE kind = 'text');
