"""Settings, the workspace, downloads and the local Neo4j process."""
