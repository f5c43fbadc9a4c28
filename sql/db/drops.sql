-- One row per view or macro: the statement that drops it.
SELECT format('DROP VIEW {}.{}', schema_name, view_name) FROM duckdb_views() WHERE NOT internal
UNION
SELECT format('DROP MACRO {} {}.{}', if(function_type = 'macro', '', 'TABLE'), schema_name, function_name)
FROM duckdb_functions()
WHERE database_name = current_database() AND NOT internal;
