-- One row if a category or a concept goes by $name.
SELECT true AS is_name
WHERE EXISTS (FROM internal.categories_called($name)) OR EXISTS (FROM internal.concepts_called($name));
