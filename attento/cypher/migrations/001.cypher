// Format 1. Every statement is idempotent and refers only to the marker label `Attento`.

CREATE CONSTRAINT attento_id IF NOT EXISTS FOR (n:Attento) REQUIRE n.id IS UNIQUE;

CREATE INDEX attento_weight IF NOT EXISTS FOR (n:Attento) ON (n.kind, n.weight);

CREATE INDEX attento_trend IF NOT EXISTS FOR (n:Attento) ON (n.trend);

CREATE INDEX attento_cluster IF NOT EXISTS FOR (n:Attento) ON (n.cluster);

// Exact lookup by any key: a range index does not index list elements.
CREATE FULLTEXT INDEX attento_keys IF NOT EXISTS FOR (n:Attento) ON EACH [n.keys]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'keyword'}};

// Search by English words and Chinese characters.
CREATE FULLTEXT INDEX attento_words IF NOT EXISTS FOR (n:Attento) ON EACH [n.keys, n.kind]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-no-stop-words'}};
