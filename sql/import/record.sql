-- Enters the files just read in the ledger. A file's new faults replace its old ones.
INSERT INTO imports BY NAME SELECT *, now() AS imported_at FROM files;

DELETE FROM unreadable_records WHERE file IN (SELECT file FROM files);

INSERT INTO unreadable_records FROM staged_unreadable ORDER BY file, line;
