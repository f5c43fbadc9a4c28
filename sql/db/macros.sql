-- One row per public table macro.
SELECT function_name AS name, parameters, comment AS about
FROM duckdb_functions()
WHERE schema_name = 'main' AND NOT internal AND function_type = 'table_macro'
ORDER BY name;
