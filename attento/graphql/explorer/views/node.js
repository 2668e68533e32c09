// A node: its neighborhood diagram, the evidence for each edge, and its corrections.
import { buildRoute, getOffset } from "../router.js";
import { executeQuery, CORRECTION_FIELDS, EDGE_FIELDS, NODE_FIELDS } from "../api.js";
import { renderCorrections } from "../mutations.js";
import { h } from "../dom.js";
import {
  renderNote,
  renderCard,
  formatDate,
  renderEmpty,
  renderHeading,
  renderKind,
  formatNumber,
  renderPager,
  renderQuotes,
  renderRows,
} from "../components.js";
import { renderEdgeCells } from "./edges.js";
import { renderNeighborhood } from "./neighborhood.js";
import { renderNodeActions } from "./node-actions.js";

const PAGE_SIZE = 12;
const MAX_VISIBLE_ALIASES = 12;
const EDGE_GROUPS = [
  { name: "broader", title: "Belongs to", side: "left", filter: "type: IS_A, direction: OUT" },
  { name: "involves", title: "Involves", side: "right", filter: "type: INVOLVES, direction: OUT" },
  { name: "narrower", title: "Includes", side: "right", filter: "type: IS_A, direction: IN" },
  { name: "involved", title: "Involved in", side: "left", filter: "type: INVOLVES, direction: IN" },
  { name: "correlated", title: "Correlates with", side: "right", filter: "type: CORRELATES" },
  { name: "tagged", title: "Documents", filter: "type: TAGGED" },
];

/** The diagram always shows a group's first page, so a later page is an additional field. */
function buildQuery(route) {
  const groups = EDGE_GROUPS.map(({ name, filter }) => {
    const offset = getOffset(route, name);
    const pageField = offset ? `${name}Page: edges(${filter}, first: ${PAGE_SIZE}, offset: ${offset}) { ${EDGE_FIELDS} }` : "";
    return `${name}: edges(${filter}, first: ${PAGE_SIZE}) { ${EDGE_FIELDS} } ${name}Total: edgeCount(${filter}) ${pageField}`;
  });
  return `query ($id: ID!) {
    attention(id: $id) {
      ${NODE_FIELDS} aliases trend firstSeen lastSeen approved browserLink ... on Event { time } ${groups.join(" ")}
    }
    corrections(node: $id) { ${CORRECTION_FIELDS} }
  }`;
}

function renderMetadata(node) {
  const dateRange = [...new Set([node.firstSeen, node.lastSeen])].filter(Boolean).map(formatDate).join(" to ");
  return h(
    "p.metadata",
    renderKind(node.kind),
    h("span", `Weight ${formatNumber(node.weight)}`),
    node.time ? h("span", formatDate(node.time)) : Boolean(dateRange) && h("span", `Seen ${dateRange}`),
    node.trend > 0 && h("span.trend", `↑ ${node.trend.toFixed(1)}`),
    node.approved && h("span.badge.success", "approved"),
  );
}

function renderAliases({ aliases }) {
  const rest = aliases.slice(MAX_VISIBLE_ALIASES);
  return (
    aliases.length > 0 && [
      h("p.evidence", h("span.method", "Also"), renderQuotes(aliases.slice(0, MAX_VISIBLE_ALIASES))),
      rest.length > 0 && h("details.evidence", h("summary", `${formatNumber(rest.length)} more`), renderQuotes(rest)),
    ]
  );
}

function renderGroupCard(route, node, { name, title, total, topEdges }) {
  const pageRows = node[`${name}Page`] ?? topEdges;
  return renderCard(
    [title, renderNote(formatNumber(total))],
    renderRows(pageRows, (edge) => renderEdgeCells(edge, node.id)),
    renderPager(route, { name, size: PAGE_SIZE, rowCount: pageRows.length, total }),
  );
}

export default async function renderNode(route) {
  const { attention: node, corrections } = await executeQuery(buildQuery(route), { id: route.key });
  const history = corrections.length > 0 && renderCard("Corrections", renderCorrections(corrections));
  if (!node) {
    const hint = history ? "If a correction removed it, undo that below." : "A build may have retired it. Search for its name.";
    return [renderHeading("This node is not in the graph", hint), history];
  }
  const groups = EDGE_GROUPS.map((group) => ({ ...group, topEdges: node[group.name], total: node[`${group.name}Total`] }));
  const nonEmptyGroups = groups.filter((group) => group.total);
  const diagramGroups = nonEmptyGroups.filter((group) => group.side);
  return [
    h("div.heading", h("h1", h("bdi", node.name)), renderMetadata(node), renderAliases(node)),
    h(
      "p.toolbar",
      node.kind === "EVENT" && h("a.button.primary", { href: buildRoute("story", node.id) }, "See its story"),
      renderNodeActions(node),
      h("a.external", { href: node.browserLink, target: "_blank", rel: "noreferrer" }, "Open in Neo4j Browser"),
    ),
    diagramGroups.length
      ? renderNeighborhood(node, diagramGroups)
      : h("section.card", renderEmpty("No edge joins it to another node. Add one, or reject the node if it is wrong.")),
    nonEmptyGroups.map((group) => renderGroupCard(route, node, group)),
    history,
  ];
}
