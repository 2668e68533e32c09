// Sends two readers' requests through one default Apollo cache, then reads the first reader's from the cache.
import { ApolloClient, HttpLink, InMemoryCache, gql } from "@apollo/client";

const INPUTS = [[{ id: "new", title: "Tessik Cordless Drill" }], [{ id: "new", title: "Night Harbour" }]];
const results = {};

for (const idField of ["documentId", "id"]) {
  const client = new ApolloClient({ link: new HttpLink({ uri: process.argv[2] }), cache: new InMemoryCache() });
  const selections = {
    recommend: `recommend(history: $documents, candidates: [{id: "d2"}, {id: "cipher"}])
      { ${idField} score because document { id title } }`,
    tag: `tag(documents: $documents) { ${idField} tags { score attention { id name } } }`,
  };
  results[idField] = {};
  for (const [field, selection] of Object.entries(selections)) {
    const query = gql(`query ($documents: [DocumentInput!]!) { ${selection} }`);
    const first = await client.query({ query, variables: { documents: INPUTS[0] } });
    const second = await client.query({ query, variables: { documents: INPUTS[1] } });
    const cached = client.readQuery({ query, variables: { documents: INPUTS[0] } });
    results[idField][field] = { first: first.data[field], second: second.data[field], cached: cached[field] };
  }
}
console.log(JSON.stringify(results));
