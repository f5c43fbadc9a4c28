-- One row per public column, with its comment and its table's.
WITH tables AS (
    SELECT table_oid, comment FROM duckdb_tables()
    UNION ALL
    SELECT view_oid, comment FROM duckdb_views()
)

SELECT
    table_name AS name,
    coalesce(tables.comment, '') AS about,
    column_name,
    replace(data_type, 'TIMESTAMP WITH TIME ZONE', 'TIMESTAMPTZ') AS data_type,
    coalesce(columns.comment, '') AS meaning
FROM duckdb_columns() AS columns
INNER JOIN tables USING (table_oid)
WHERE schema_name = 'main' AND NOT internal
ORDER BY table_name, column_index;
