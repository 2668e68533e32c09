// Type a query to see its rewrites and keywords.
import { buildRoute } from "../router.js";
import { executeQuery, DOCUMENT_FIELDS, NODE_FIELDS } from "../api.js";
import { setChildren, h, debounceRequest } from "../dom.js";
import { renderCard, renderScore, renderChips, renderEmpty, renderError, renderHeading, renderLink, renderRows } from "../components.js";

const DEBOUNCE_MS = 200;
const EXAMPLES_QUERY = "{ attentions(kind: CONCEPT, first: 6) { name } }";
const REWRITE_QUERY = `query ($text: String!) {
  rewrite(query: $text) {
    corrected rewrites(first: 10) documents(first: 10) { ${DOCUMENT_FIELDS} }
    concepts(first: 6) { ${NODE_FIELDS} } entities(first: 8) { ${NODE_FIELDS} } related(first: 6) { ${NODE_FIELDS} }
  }
}`;
const KEYWORDS_QUERY = "query ($text: String!) { suggestKeywords(seed: $text, first: 15) { text score nonObvious } }";

const renderQueryLink = (text) => h("a.phrase", { href: buildRoute("query", null, { text }) }, h("bdi", text));

async function renderRewrite(text) {
  const { corrected, rewrites, documents, concepts, entities, related } = (await executeQuery(REWRITE_QUERY, { text })).rewrite;
  const matchGroups = Object.entries({ Concepts: concepts, Entities: entities, Related: related }).filter(([, nodes]) => nodes.length);
  return [
    renderCard(
      "What it asks for",
      corrected && h("p.description", "Read as ", h("q", corrected)),
      matchGroups.map(([title, nodes]) => [h("h3", title), renderChips(nodes.map((node) => renderLink(node)))]),
      !matchGroups.length && renderEmpty("It names nothing in the graph. Try the name of a thing, or of a group of things."),
    ),
    rewrites.length > 0 && renderCard("Rewrites", renderRows(rewrites, renderQueryLink)),
    documents.length > 0 &&
      renderCard(
        "Documents to boost",
        renderRows(documents, (record) => renderLink(record)),
      ),
  ];
}

async function renderKeywords(text) {
  const { suggestKeywords: keywords } = await executeQuery(KEYWORDS_QUERY, { text });
  const renderBadge = () => h("span.badge", { title: "It contains neither the query nor a variant of it" }, "non-obvious");
  const renderCells = (keyword) => [renderQueryLink(keyword.text), keyword.nonObvious && renderBadge(), renderScore(keyword.score)];
  return renderCard(
    "Keywords",
    keywords.length ? renderRows(keywords, renderCells) : renderEmpty("No keyword is related to it. Try a broader query."),
  );
}

async function renderResults(text) {
  if (!text.trim()) {
    const { attentions: examples } = await executeQuery(EXAMPLES_QUERY);
    const exampleLinks = examples.length > 0 && [
      h("h3", "Or start from one of these"),
      renderChips(examples.map(({ name }) => renderQueryLink(name))),
    ];
    return h("section.card", renderEmpty("Type a query as a user would. The log need not have seen it."), exampleLinks);
  }
  const parts = await Promise.all([renderRewrite(text), renderKeywords(text)].map((part) => part.catch(renderErrorUnlessUnauthorized)));
  return h(
    "div.two-columns",
    parts.map((part) => h("div", part)),
  );
}

function renderErrorUnlessUnauthorized(error) {
  if (error.status === 401) throw error;
  return renderError(error);
}

export default async function renderQueryView(route) {
  const value = route.parameters.text ?? "";
  const input = h("input.large", {
    id: "query",
    type: "text",
    value,
    "aria-label": "Query",
    placeholder: "Query",
    autocomplete: "off",
    "data-focus": true,
  });
  const results = h("div", await renderResults(value));
  const updateResults = debounceRequest(
    () => {
      if (input.isConnected && location.hash.startsWith(buildRoute("query"))) {
        history.replaceState(null, "", buildRoute("query", null, { text: input.value }));
      }
      return renderResults(input.value);
    },
    (content) => setChildren(results, content),
    (error) => setChildren(results, renderError(error)),
    DEBOUNCE_MS,
  );
  input.addEventListener("input", updateResults);
  input.setSelectionRange(value.length, value.length);
  return [renderHeading("Try a query", "See how it is understood and rewritten, and the keywords near it."), input, results];
}
