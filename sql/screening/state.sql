-- One row: whether the entities were judged by another screen than $digest, and whether any have
-- yet to be judged.
SELECT
    $digest NOT IN (SELECT digest FROM internal.entity_screen) AS is_new,
    EXISTS (FROM internal.held_entities WHERE NOT is_judged) AS has_unjudged;
