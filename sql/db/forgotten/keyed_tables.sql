-- One row per stored table that has the column $key, so that tables added later are covered too.
SELECT
    format('"{}"."{}"', replace(schema_name, '"', '""'), replace(table_name, '"', '""')) AS name
FROM duckdb_columns()
SEMI JOIN duckdb_tables() USING (table_oid)
WHERE database_name = current_database()
GROUP BY schema_name, table_name
HAVING bool_or(column_name = $key) AND NOT bool_or(column_name = $unless)
ORDER BY name;
