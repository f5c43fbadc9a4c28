-- Enters the files just read in the ledger. A file's new faults replace its old ones.
INSERT INTO imports BY NAME SELECT * EXCLUDE (source), now() AS imported_at FROM files;

INSERT INTO internal.sources SELECT import_id, source FROM files;

DELETE FROM internal.taken_back WHERE sha256 IN (SELECT sha256 FROM files);

DELETE FROM unreadable_records WHERE file IN (SELECT file FROM files);

INSERT INTO unreadable_records FROM staged_unreadable ORDER BY file, line;
