from tests.sources.conftest import migrated, pauses, services, workspace  # noqa: F401
