// Paginated node lists: by `kind`, trending nodes and search results.
import { buildRoute, getOffset } from "../router.js";
import { executeQuery, NODE_FIELDS } from "../api.js";
import { h } from "../dom.js";
import {
  renderNote,
  renderEmpty,
  renderHeading,
  renderKind,
  KIND_LABELS,
  renderLink,
  formatNumber,
  renderPager,
  renderRows,
  renderTabs,
} from "../components.js";
import { SEARCH_QUERY } from "../picker.js";
import { NO_TRENDS_MESSAGE, renderTrendCells, renderWeightCells } from "./overview.js";

const PAGE_SIZE = 50;
const LISTED_KINDS = ["CONCEPT", "ENTITY", "EVENT", "TOPIC", "CATEGORY"];

async function renderPage(route, query, variables, renderCells, emptyMessage) {
  const [nodes] = Object.values(await executeQuery(query, { ...variables, first: PAGE_SIZE + 1, offset: getOffset(route) }));
  const pageRows = nodes.slice(0, PAGE_SIZE);
  return h(
    "section.card",
    pageRows.length ? renderRows(pageRows, renderCells) : renderEmpty(emptyMessage),
    renderPager(route, { size: PAGE_SIZE, rowCount: pageRows.length, hasMore: nodes.length > PAGE_SIZE }),
  );
}

export async function renderNodeList(route) {
  const kind = LISTED_KINDS.find((listedKind) => listedKind.toLowerCase() === route.key) ?? LISTED_KINDS[0];
  const query = `query ($kind: Kind!, $first: Int!, $offset: Int!) {
    attentions(kind: $kind, first: $first, offset: $offset) { ${NODE_FIELDS} }
  }`;
  const emptyMessage = `No ${KIND_LABELS[kind][1].toLowerCase()} were found. The summary of \`attento build\` says what it had to skip.`;
  return [
    renderHeading(KIND_LABELS[kind][1], "Highest weight first."),
    renderTabs(
      "Kinds",
      LISTED_KINDS.map((listedKind) => [listedKind, KIND_LABELS[listedKind][1], buildRoute("all", listedKind.toLowerCase())]),
      kind,
    ),
    await renderPage(route, query, { kind }, renderWeightCells, emptyMessage),
  ];
}

export async function renderTrendingList(route) {
  const query = `query ($first: Int!, $offset: Int!) { trending(first: $first, offset: $offset) { ${NODE_FIELDS} trend } }`;
  return [renderHeading("Rising", "Fastest first."), await renderPage(route, query, {}, renderTrendCells, NO_TRENDS_MESSAGE)];
}

export async function renderSearchResults(route) {
  const text = route.parameters.text ?? "";
  const renderCells = (node) => [renderLink(node), renderKind(node.kind), h("span.numeric", renderNote(formatNumber(node.weight)))];
  return [
    renderHeading(["Search for ", h("q", text)], h("a", { href: buildRoute("query", null, { text }) }, "Try it as a query")),
    await renderPage(route, SEARCH_QUERY, { text }, renderCells, "Nothing has such a name. Try fewer words, or the start of one."),
  ];
}
