// The baseline server for serving.py: @neo4j/graphql on graphql-yoga, with their defaults, over the same database.
import { createServer } from "node:http";
import { Neo4jGraphQL } from "@neo4j/graphql";
import { createYoga } from "graphql-yoga";
import neo4j from "neo4j-driver";

const typeDefs = `
  type Concept @node {
    id: ID!
    name: String!
    weight: Float!
    entities: [Entity!]! @relationship(type: "IS_A", direction: IN)
  }
  type Entity @node {
    id: ID!
    name: String!
    weight: Float!
    ancestors: [Ancestor!]! @cypher(
      statement: "MATCH (this)-[:IS_A*]->(a) WITH DISTINCT a RETURN a ORDER BY a.weight DESC LIMIT 20"
      columnName: "a"
    )
  }
  type Ancestor @node(labels: ["Attento"]) {
    name: String!
    kind: String!
  }
  type Document @node {
    id: ID!
    entities: [Entity!]! @relationship(type: "TAGGED", direction: OUT)
  }
`;

const { NEO4J_URI, NEO4J_USERNAME, NEO4J_PASSWORD } = process.env;
const driver = neo4j.driver(NEO4J_URI, neo4j.auth.basic(NEO4J_USERNAME, NEO4J_PASSWORD));
const schema = await new Neo4jGraphQL({ typeDefs, driver }).getSchema();
const server = createServer(createYoga({ schema, context: { sessionConfig: { database: "neo4j" } } }));
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/`));
