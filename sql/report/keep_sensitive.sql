-- One row: whether the published tags were made with keep_sensitive.
SELECT coalesce(bool_or(keep_sensitive), false) FROM internal.audience_recipe;
