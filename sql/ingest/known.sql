-- One row per file that has been imported.
SELECT import_id, tweets, unreadable, passed_over FROM imports;
