from tests.ingestion.conftest import write_file  # noqa: F401
