// A stored document and its tags.
import { getOffset } from "../router.js";
import { executeQuery, DOCUMENT_FIELDS, EDGE_FIELDS } from "../api.js";
import { h } from "../dom.js";
import { renderCard, formatDate, renderEmpty, renderHeading, renderKind, getName, renderPager, renderRows } from "../components.js";
import { renderEdgeCells } from "./edges.js";

const PAGE_SIZE = 30;
const MAX_TEXT_LENGTH = 5000;
const QUERY = `query ($id: ID!, $offset: Int!) {
  document(id: $id) { ${DOCUMENT_FIELDS} text edges(first: ${PAGE_SIZE + 1}, offset: $offset) { ${EDGE_FIELDS} } }
}`;

/** `url` comes from a log, so only an HTTP or HTTPS URL becomes a link. */
function renderUrl(url) {
  return /^https?:\/\//i.test(url) ? h("a.external", { href: url, target: "_blank", rel: "noreferrer" }, url) : h("span", url);
}

export default async function renderDocument(route) {
  const { document: record } = await executeQuery(QUERY, { id: route.key, offset: getOffset(route) });
  if (!record) return renderHeading("This document is not in the graph", "Check its id against the file that was built.");
  const { id, url, published, text, edges } = record;
  const pageRows = edges.slice(0, PAGE_SIZE);
  return [
    h(
      "div.heading",
      h("h1.title", h("bdi", getName(record))),
      h("p.metadata", renderKind("DOCUMENT"), h("span", `Id ${id}`), published && h("span", formatDate(published)), url && renderUrl(url)),
    ),
    text && h("section.card", h("p.article", text.slice(0, MAX_TEXT_LENGTH), text.length > MAX_TEXT_LENGTH && "…")),
    renderCard(
      "Tags",
      pageRows.length
        ? renderRows(pageRows, (edge) => renderEdgeCells(edge, id))
        : renderEmpty("It has no tags. Add one with `attento correct add-edge`."),
      renderPager(route, { size: PAGE_SIZE, rowCount: pageRows.length, hasMore: edges.length > PAGE_SIZE }),
    ),
  ];
}
