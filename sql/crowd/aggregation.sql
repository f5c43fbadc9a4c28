-- At most one row: how the stored consensus was made.
SELECT fingerprint, code, method, scoring, encoder FROM internal.consensus_recipe;
