-- One row: whether the stored tags were made with keep_sensitive, or NULL if there are none.
SELECT bool_or(keep_sensitive) FROM internal.audience_recipe;
