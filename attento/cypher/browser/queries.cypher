// The highest-weight concepts
// The concepts with the highest weight, and their parents. Double-click a node to expand it.
MATCH (c:Attento {kind: 'CONCEPT'}) WHERE c.weight IS NOT NULL
WITH c ORDER BY c.kind DESC, c.weight DESC LIMIT 25
MATCH path = (c)-[:IS_A*0..1]->(parent) WHERE parent.retired IS NULL
RETURN path;

// A concept's neighborhood
// Type a name between the quotes; the default is the highest-weight concept. Click an edge for its evidence.
WITH "" AS name
MATCH (c:Attento {kind: 'CONCEPT'}) WHERE name = "" OR toLower(c.name) = toLower(name)
WITH c ORDER BY c.weight DESC LIMIT 1
MATCH path = (c)-[edge:IS_A|INVOLVES]-(other) WHERE other.retired IS NULL
RETURN path ORDER BY startNode(edge) = c DESC, other.weight DESC LIMIT 40;

// An entity's ancestors
// Type a name prefix between the quotes.
WITH "" AS name
MATCH (e:Attento {kind: 'ENTITY'})
WHERE toLower(e.name) STARTS WITH toLower(name) AND EXISTS { (e)-[:IS_A]->() }
WITH e ORDER BY e.weight DESC LIMIT 1
MATCH path = (e)-[:IS_A*]->() WHERE none(n IN nodes(path) WHERE n.retired IS NOT NULL)
RETURN path LIMIT 100;

// Why is this edge here?
// The score and evidence of a node's edges, lowest score first. Type its name between the quotes.
WITH "" AS name
MATCH (n:Attento) WHERE n.kind IS NOT NULL AND (name = "" OR toLower(n.name) = toLower(name))
WITH n ORDER BY n.weight DESC LIMIT 1
MATCH (n)-[edge:IS_A|INVOLVES|CORRELATES]-(other) WHERE other.retired IS NULL
RETURN startNode(edge).name AS source, type(edge) AS type, endNode(edge).name AS target,
       edge.score AS score, coalesce(edge.evidence, 'created manually') AS evidence
ORDER BY score LIMIT 100;

// A story
// An event, what it involves, and the events that share an entity or a topic with it.
WITH "" AS name
MATCH (e:Attento {kind: 'EVENT'}) WHERE toLower(e.name) CONTAINS toLower(name)
WITH e ORDER BY e.weight DESC LIMIT 1
MATCH first = (e)-[:INVOLVES|IS_A]->(shared) WHERE shared.retired IS NULL
OPTIONAL MATCH further = (shared)<-[:INVOLVES|IS_A]-(other:Attento {kind: 'EVENT'})
WHERE other <> e AND shared.kind IN ['ENTITY', 'TOPIC']
RETURN first, further ORDER BY other.weight DESC LIMIT 50;

// Orphans
// Concepts and entities with no parent and no child.
MATCH (n:Attento) WHERE n.kind IN ['CONCEPT', 'ENTITY'] AND NOT EXISTS { (n)-[:IS_A]-() }
RETURN n.name AS name, n.kind AS kind, n.weight AS weight, n.id AS id ORDER BY weight DESC LIMIT 50;

// The lowest-scoring edges
// The unapproved isA edges with the lowest confidence.
MATCH (narrower:Attento)-[edge:IS_A]->(broader:Attento) WHERE edge.score IS NOT NULL AND edge.approved IS NULL
RETURN narrower.name AS narrower, broader.name AS broader, edge.score AS score, edge.evidence AS evidence
ORDER BY score, narrower LIMIT 50;

// What is new
// The nodes that the last build added.
MATCH (build:Attento {id: 'attento:build'})
MATCH (n:Attento) WHERE n.kind IS NOT NULL AND n.added = build.number
RETURN n.name AS name, n.kind AS kind, n.weight AS weight, n.id AS id ORDER BY weight DESC LIMIT 50;

// Approve a node
// The node is retained even when it is no longer mined.
CREATE (c:Attento:Correction {action: 'approve', subject: "NODE",
  id: randomUUID(), time: datetime(), received: datetime(), status: 'pending'})
RETURN c.id AS correction, c.status AS status;

// Reject a node
// The node and its edges are removed.
CREATE (c:Attento:Correction {action: 'reject', subject: "NODE",
  id: randomUUID(), time: datetime(), received: datetime(), status: 'pending'})
RETURN c.id AS correction, c.status AS status;

// Rename a node
// The old name becomes an alias.
CREATE (c:Attento:Correction {action: 'rename', subject: "NODE", text: "NEW NAME",
  id: randomUUID(), time: datetime(), received: datetime(), status: 'pending'})
RETURN c.id AS correction, c.status AS status;

// Merge two nodes
// The first node is merged into the second.
CREATE (c:Attento:Correction {action: 'merge', subject: "NODE", target: "OTHER NODE",
  id: randomUUID(), time: datetime(), received: datetime(), status: 'pending'})
RETURN c.id AS correction, c.status AS status;

// Add an edge
// IS_A leads from the narrower node to the broader. An edge that would create a cycle is rejected.
CREATE (c:Attento:Correction {action: 'add-edge', subject: "NODE", type: "IS_A", target: "OTHER NODE",
  id: randomUUID(), time: datetime(), received: datetime(), status: 'pending'})
RETURN c.id AS correction, c.status AS status;

// Remove an edge
// Later builds do not recreate it.
CREATE (c:Attento:Correction {action: 'remove-edge', subject: "NODE", type: "IS_A", target: "OTHER NODE",
  id: randomUUID(), time: datetime(), received: datetime(), status: 'pending'})
RETURN c.id AS correction, c.status AS status;

// Block a phrase
// No node may have it as its name or as an alias.
CREATE (c:Attento:Correction {action: 'block', text: "PHRASE",
  id: randomUUID(), time: datetime(), received: datetime(), status: 'pending'})
RETURN c.id AS correction, c.status AS status;

// Undo a correction
// Take its id from the list of corrections.
CREATE (c:Attento:Correction {action: 'undo', subject: "CORRECTION ID",
  id: randomUUID(), time: datetime(), received: datetime(), status: 'pending'})
RETURN c.id AS correction, c.status AS status;

// Delete a manual edge
// For an edge that you created with CREATE. Give the names of its source and target.
MATCH (a:Attento {name: "NODE"})-[edge:IS_A|INVOLVES|CORRELATES]->(b:Attento {name: "OTHER NODE"})
WHERE edge.attento IS NULL
DELETE edge
RETURN count(*) AS deleted;

// List the corrections
// The newest first, with the reason for each rejected one.
MATCH (c:Correction:Attento)
RETURN coalesce(c.name, c.action) AS correction, c.status AS status, c.reason AS reason,
       toString(c.time) AS time, c.id AS id
ORDER BY c.received DESC LIMIT 100;
