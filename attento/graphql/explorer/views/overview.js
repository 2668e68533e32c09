// Counts, trending nodes, and what the last build changed.
import { buildRoute } from "../router.js";
import { executeQuery, NODE_FIELDS } from "../api.js";
import { h } from "../dom.js";
import {
  renderNote,
  renderCard,
  renderEmpty,
  renderHeading,
  KIND_LABELS,
  renderLink,
  renderTime,
  formatNumber,
  renderRows,
} from "../components.js";

const QUERY = `{
  counts { categories concepts entities events topics documents isA involves correlates tagged }
  trending(first: 10) { ${NODE_FIELDS} trend }
  concepts: attentions(kind: CONCEPT, first: 10) { ${NODE_FIELDS} }
  lastBuild {
    number finished new changed retired edgesNew edgesChanged edgesRetired
    documentsNew documentsChanged documentsRetired added(first: 5) { ${NODE_FIELDS} }
  }
}`;

export const NO_TRENDS_MESSAGE = "Nothing is rising. Trends come from clicks over time: build with a log that has a `time` column.";

export const renderWeightCells = (node) => [renderLink(node), renderNote(formatNumber(node.weight))];
export const renderTrendCells = (node) => [renderLink(node), h("span.note.trend", { title: "Trend" }, `↑ ${node.trend.toFixed(1)}`)];

function renderTiles(counts) {
  const renderTile = (kind) => {
    const label = KIND_LABELS[kind][1];
    const content = [h("strong", formatNumber(counts[label.toLowerCase()])), h("span.kind", label)];
    if (kind === "DOCUMENT") return h("div.tile", { "data-kind": kind }, content);
    return h("a.tile", { "data-kind": kind, href: buildRoute("all", kind.toLowerCase()) }, content);
  };
  return h("div.tiles", ["CONCEPT", "ENTITY", "EVENT", "TOPIC", "CATEGORY", "DOCUMENT"].map(renderTile));
}

function renderBuildChanges(build) {
  const tableRows = [
    ["Nodes", build.new, build.changed, build.retired],
    ["Edges", build.edgesNew, build.edgesChanged, build.edgesRetired],
    ["Documents", build.documentsNew, build.documentsChanged, build.documentsRetired],
  ];
  const renderTableRow = ([name, ...counts]) =>
    h(
      "tr",
      h("th", { scope: "row" }, name),
      counts.map((count) => h("td", formatNumber(count))),
    );
  const headerRow = h(
    "tr",
    h("td"),
    ["New", "Changed", "Retired"].map((name) => h("th", { scope: "col" }, name)),
  );
  return renderCard(
    ["The last build", renderNote(renderTime(build.finished))],
    h("table", h("thead", headerRow), h("tbody", tableRows.map(renderTableRow))),
    h("h3", `New in build ${build.number}`),
    build.added.length ? renderRows(build.added, renderWeightCells) : renderEmpty("No node is new. Add a log with `attento build FILE`."),
  );
}

export default async function renderOverview() {
  const { counts, trending: trendingNodes, concepts, lastBuild } = await executeQuery(QUERY);
  const edgeSummary = `${formatNumber(counts.isA)} isA edges, ${formatNumber(counts.involves)} involvements, ${formatNumber(counts.correlates)} correlations and ${formatNumber(counts.tagged)} tags.`;
  const renderSeeAll = (href, label) => h("a.note", { href, "aria-label": label }, "See all");
  return [
    renderHeading("What people look for", [
      edgeSummary,
      " ",
      h("a", { href: buildRoute("review") }, "Review the low-confidence ones"),
      ".",
    ]),
    renderTiles(counts),
    h(
      "div.columns",
      renderCard(
        ["Rising", trendingNodes.length > 0 && renderSeeAll(buildRoute("rising"), "See all that is rising")],
        trendingNodes.length ? renderRows(trendingNodes, renderTrendCells) : renderEmpty(NO_TRENDS_MESSAGE),
      ),
      renderCard(
        ["Top concepts", concepts.length > 0 && renderSeeAll(buildRoute("all", "concept"), "See all concepts")],
        concepts.length
          ? renderRows(concepts, renderWeightCells)
          : renderEmpty("No concept was found. See how a log is read with `attento check FILE`."),
      ),
      renderBuildChanges(lastBuild),
    ),
  ];
}
