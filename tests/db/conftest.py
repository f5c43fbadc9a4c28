from tests.ingest.conftest import migrated, pauses, services, workspace  # noqa: F401
