# Neo4j and Attento's API. See docs/neo4j.md.
services:
  neo4j:
    image: neo4j:5.26-community
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?choose a password of 8 characters or more}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - graph:/data
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/7474"]
      interval: 5s
      retries: 60
    restart: unless-stopped

  api:
    build: .
    init: true
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?choose a password of 8 characters or more}
      ATTENTO_TOKEN: ${ATTENTO_TOKEN:?choose a long random token for the API's clients}
      ATTENTO_BROWSER_URL: http://127.0.0.1:7474/browser/?dbms=bolt://neo4j@127.0.0.1:7687
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - workspace:/workspace
      - downloads:/home/attento/.cache
    depends_on:
      neo4j:
        condition: service_healthy
    restart: unless-stopped

volumes:
  graph:
  workspace:
  downloads:
