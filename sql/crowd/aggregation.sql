-- At most one row: how the stored consensus was made.
SELECT fingerprint, method, scoring, encoder FROM internal.consensus_recipe;
