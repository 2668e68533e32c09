// A diagram of a node, with its parents on the left and its children on the right. It shows only the top edges.
import { setChildren, h, createSvg } from "../dom.js";
import { renderScore, renderEvidence, getKind, renderLink, formatNumber } from "../components.js";
import { describeEdge, getOtherEndpoint } from "./edges.js";

const MAX_ROWS_PER_SIDE = 10;
const HINT = "Point at a neighbor to see the evidence. Thicker lines have higher scores.";

/** Allocates a side's rows to its groups round-robin, so that a large group displaces no other. */
function allocateRows(groups) {
  const rowCounts = groups.map(() => 0);
  for (let round = 0, remaining = MAX_ROWS_PER_SIDE; round < MAX_ROWS_PER_SIDE; round++) {
    groups.forEach((group, index) => {
      if (remaining > 0 && round < group.topEdges.length) [rowCounts[index], remaining] = [round + 1, remaining - 1];
    });
  }
  return rowCounts;
}

function buildRows(groups) {
  const rowCounts = allocateRows(groups);
  return groups.flatMap((group, index) => [
    { label: group.total > rowCounts[index] ? `${group.title} · ${rowCounts[index]} of ${formatNumber(group.total)}` : group.title },
    ...group.topEdges.slice(0, rowCounts[index]).map((edge) => ({ edge })),
  ]);
}

function renderSide(name, node, groups, caption) {
  const rows = buildRows(groups.filter((group) => group.side === name));
  const height = Math.max(rows.length, 1);
  const connectors = createSvg("svg", { viewBox: `0 0 1 ${height}`, preserveAspectRatio: "none", "aria-hidden": "true" });
  const items = rows.map(({ label, edge }, index) => {
    if (label) return h("li.group", label);
    const neighbor = getOtherEndpoint(edge, node.id);
    const [startX, endX] = name === "left" ? [1, 0] : [0, 1];
    const connector = createSvg("path", {
      d: `M ${startX} ${height / 2} C 0.5 ${height / 2} 0.5 ${index + 0.5} ${endX} ${index + 0.5}`,
      "data-kind": getKind(neighbor),
      "stroke-width": 0.6 + 2 * Math.min(Math.max(edge.score ?? 1, 0), 1) ** 2,
    });
    connectors.append(connector);
    const showEvidence = () => {
      connector.closest("figure").querySelector(".active")?.classList.remove("active");
      connector.classList.add("active");
      setChildren(caption, h("div.grow", h("strong", describeEdge(edge)), renderEvidence(edge.evidence)), renderScore(edge.score));
    };
    return h("li", renderLink(neighbor, { onmouseenter: showEvidence, onfocus: showEvidence }));
  });
  return h(`div.side.${name}`, { style: { "--rows": height } }, h("ul", items), connectors);
}

/** `groups` are `{title, side, total, topEdges}`, none of them empty. */
export function renderNeighborhood(node, groups) {
  const caption = h("figcaption", h("span.note", HINT));
  const center = h("div.center", { "data-kind": node.kind }, h("bdi", node.name));
  const diagram = h("div.diagram", renderSide("left", node, groups, caption), center, renderSide("right", node, groups, caption));
  return h("figure.card.neighborhood", { "aria-label": "Neighborhood" }, diagram, caption);
}
