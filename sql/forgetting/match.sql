-- One row per user who goes by $who: as an id, else as a current handle, else as an old one.
SELECT DISTINCT authors.user_id
FROM authors
INNER JOIN all_sightings AS seen ON seen.user_id = authors.author
WHERE $who = authors.user_id OR lower($who) IN (lower(seen.handle), lower(authors.author))
QUALIFY rank() OVER (
    ORDER BY $who = authors.user_id DESC, lower($who) = lower(authors.handle) DESC
) = 1
ORDER BY authors.user_id;
