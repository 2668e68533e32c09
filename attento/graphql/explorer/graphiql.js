// Starts GraphiQL with the explorer's stored token, unless its Headers tab gives another.
import { sendOperation } from "./api.js";

const fetcher = async (operation, options) => (await sendOperation(operation, options?.headers)).json();
const defaultQuery = "{\n  attentions(kind: CONCEPT, first: 5) {\n    name\n    children(first: 3) { name }\n  }\n}\n";

ReactDOM.createRoot(document.getElementById("graphiql")).render(React.createElement(GraphiQL, { fetcher, defaultQuery }));
