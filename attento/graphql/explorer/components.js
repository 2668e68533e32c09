// Components shared by the views.
import { buildRoute, updateRoute, getOffset, refreshView } from "./router.js";
import { h } from "./dom.js";

export const KIND_LABELS = {
  CATEGORY: ["Category", "Categories"],
  CONCEPT: ["Concept", "Concepts"],
  ENTITY: ["Entity", "Entities"],
  EVENT: ["Event", "Events"],
  TOPIC: ["Topic", "Topics"],
  TRIGGER: ["Trigger", "Triggers"],
  DOCUMENT: ["Document", "Documents"],
};
const EDGE_LABELS = { IS_A: "belongs to", INVOLVES: "involves", CORRELATES: "correlates with", TAGGED: "is tagged" };

export const getKind = (record) => record.kind ?? "DOCUMENT";
export const getName = (record) => record.name ?? (record.title || record.id);
export const getRecordRoute = (record) => buildRoute(record.kind ? "node" : "document", record.id);
export const getEdgeLabel = (type) => EDGE_LABELS[type?.toUpperCase().replace("-", "_") ?? "IS_A"] ?? type;
export const formatNumber = (value) => Math.round(value).toLocaleString("en");

export function formatDate(iso) {
  return new Date(iso).toLocaleDateString("en-GB", { dateStyle: "medium", timeZone: "UTC" });
}

export function renderTime(iso) {
  const text = new Date(iso).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  return h("time", { datetime: iso }, text);
}

/** A link to a node or a document, styled by its `kind`. */
export function renderLink(record, attributes = {}) {
  const kind = getKind(record);
  const title = `${KIND_LABELS[kind][0]}: ${getName(record)}`;
  return h("a.record", { href: getRecordRoute(record), "data-kind": kind, title, ...attributes }, h("bdi", getName(record)));
}

export const renderKind = (kind) => h("span.kind", { "data-kind": kind }, KIND_LABELS[kind][0]);
export const renderChips = (items) =>
  h(
    "ul.chips",
    items.map((item) => h("li", item)),
  );
export const renderButton = (label, onclick, attributes = {}) => h("button", { type: "button", onclick, ...attributes }, label);
export const renderRows = (items, renderCells) =>
  h(
    "ul.rows",
    items.map((item) => h("li", renderCells(item))),
  );
export const renderNote = (...content) => h("span.note", content);

export function renderScore(score) {
  if (score == null) return h("span.score", "manual");
  const bar = h("span.bar", { style: { "--ratio": Math.min(Math.max(score, 0), 1) } });
  return h("span.score", { title: "Score, from 0 to 1" }, bar, score.toFixed(2));
}

/** Each text is truncated, since a title may be a paragraph. */
export function renderQuotes(texts) {
  const truncateText = (text) => text.replace(/^(.{110}).{10,}$/su, "$1…");
  return texts.map((text) => [" ", h("q", { title: truncateText(text) === text ? null : text }, truncateText(text))]);
}

/** Evidence has the form `method: example | example`, or `method: "words" and a comment`. */
export function renderEvidence(text) {
  const [, method, examples] = text.match(/^(.*?)(?:: (.*))?$/s);
  const rest = examples?.startsWith('"') ? ` ${examples}` : renderQuotes(examples?.split(" | ") ?? []);
  return h("p.evidence", h("span.method", method), rest);
}

/** Backticks delimit code, as in the server's error messages. */
export const renderInlineCode = (text) => text.split("`").map((part, index) => (index % 2 ? h("code", part) : part));
export const renderEmpty = (text) => h("p.empty", renderInlineCode(text));

export function renderError(error, onRetry = refreshView) {
  return h("div.error-panel", { role: "alert" }, h("p", renderInlineCode(error.message)), renderButton("Try again", onRetry));
}

export const renderHeading = (title, description) => h("div.heading", h("h1", title), description && h("p.description", description));

export function renderCard(title, ...content) {
  return h("section.card", h("h2", title), content);
}

export function renderTabs(label, choices, selectedKey) {
  const renderTab = ([key, text, href]) => h("a", { href, "aria-current": key === selectedKey && "page" }, text);
  return h("nav.tabs", { "aria-label": label }, choices.map(renderTab));
}

/** Previous and next links for pages of `size` rows. The offset is the route parameter `name`. */
export function renderPager(route, { name = "from", size, rowCount, total, hasMore }) {
  const offset = getOffset(route, name);
  const hasNext = hasMore ?? offset + size < total;
  if (!offset && !hasNext) return null;
  const renderPageLink = (text, targetOffset) =>
    h("a.button", { id: `${name}-${text}`, href: updateRoute(route, { [name]: targetOffset }) }, text);
  const range = rowCount ? `${formatNumber(offset + 1)}–${formatNumber(offset + rowCount)}` : "Past the end";
  return h(
    "p.pager",
    renderNote(range, total ? ` of ${formatNumber(total)}` : ""),
    offset > 0 && renderPageLink("Previous", Math.max(offset - size, 0)),
    hasNext && renderPageLink("Next", offset + size),
  );
}
