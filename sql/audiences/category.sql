-- One row per category that goes by $name.
FROM internal.categories_called($name);
