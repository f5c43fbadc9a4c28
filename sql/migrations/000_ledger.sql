-- The ledger of migrations, and the record of runs.
CREATE TABLE schema_version (
    version INTEGER NOT NULL,
    name VARCHAR NOT NULL,
    applied_by VARCHAR NOT NULL,
    applied_at TIMESTAMPTZ NOT NULL
);
COMMENT ON TABLE schema_version IS 'One row per migration applied. The highest version is the schema''s.';
COMMENT ON COLUMN schema_version.version IS 'The migration''s number';
COMMENT ON COLUMN schema_version.name IS 'The migration''s file name';
COMMENT ON COLUMN schema_version.applied_by IS 'The Fieldmarks version that applied it';
COMMENT ON COLUMN schema_version.applied_at IS 'When it was applied';

-- Bookkeeping that flows need and analysts should not rely on.
CREATE SCHEMA internal;

CREATE TABLE runs (
    run_id VARCHAR NOT NULL,
    flow VARCHAR NOT NULL,
    started_at TIMESTAMPTZ NOT NULL,
    finished_at TIMESTAMPTZ NOT NULL,
    status VARCHAR NOT NULL,
    inputs JSON NOT NULL,
    settings JSON NOT NULL,
    versions JSON NOT NULL,
    counts JSON NOT NULL
);
COMMENT ON TABLE runs IS 'One row per flow run that ended by itself.';
COMMENT ON COLUMN runs.run_id IS 'Prefect''s id of the flow run';
COMMENT ON COLUMN runs.flow IS 'The flow''s name';
COMMENT ON COLUMN runs.started_at IS 'When the run got the workspace';
COMMENT ON COLUMN runs.finished_at IS 'When its work ended';
COMMENT ON COLUMN runs.status IS 'completed or failed';
COMMENT ON COLUMN runs.inputs IS 'What it read: files with their SHA-256 digests, or services';
COMMENT ON COLUMN runs.settings IS 'The settings in force';
COMMENT ON COLUMN runs.versions IS 'Versions of Python and the libraries, and digests of the models and word lists';
COMMENT ON COLUMN runs.counts IS 'What it counted, as in its summary';
