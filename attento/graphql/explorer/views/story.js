// A story tree as a timeline: one row per event, one lane per branch.
import { buildRoute, updateRoute } from "../router.js";
import { executeQuery, NODE_FIELDS } from "../api.js";
import { h, createSvg } from "../dom.js";
import { getRecordRoute, formatDate, renderEmpty, renderHeading, renderTabs } from "../components.js";

const EVENT_COUNTS = ["10", "20", "50"];
const COLOR_COUNT = 6;
const LANE_WIDTH = 22;
const ROW_HEIGHT = 52;
const QUERY = `query ($id: ID!, $first: Int!) {
  storyTree(event: $id, first: $first) { events { id name } branches { name parent events { ${NODE_FIELDS} time } } }
}`;

/** The events in time order, undated ones last, and each branch's rows. */
function computeLayout(branches) {
  const tracks = branches.map((branch, order) => ({ ...branch, color: order % COLOR_COUNT, rows: [] }));
  const entries = tracks.flatMap((track) => track.events.map((event) => ({ event, track })));
  entries.sort((first, second) => (first.event.time ?? "9999").localeCompare(second.event.time ?? "9999"));
  entries.forEach(({ track }, row) => track.rows.push(row));

  // A branch forks from its parent's last earlier event, into the first lane that is free from there on.
  const lastRowByLane = [];
  for (const track of tracks) {
    track.parentTrack = tracks.find(({ name }) => name === track.parent);
    track.fork = track.parentTrack?.rows.findLast((row) => row < track.rows[0]);
    const freeLane = lastRowByLane.findIndex((row) => row <= (track.fork ?? track.rows[0] - 1));
    track.lane = freeLane < 0 ? lastRowByLane.length : freeLane;
    lastRowByLane[track.lane] = track.rows.at(-1);
  }
  return { tracks, entries, laneCount: lastRowByLane.length };
}

function renderTracks({ tracks, entries, laneCount }, seed) {
  const getX = (track) => (track.lane + 0.5) * LANE_WIDTH;
  const getY = (row) => (row + 0.5) * ROW_HEIGHT;
  const renderLine = (track) => {
    const { parentTrack, fork, rows } = track;
    const start =
      fork == null
        ? `M ${getX(track)} ${getY(rows[0])}`
        : `M ${getX(parentTrack)} ${getY(fork)} C ${getX(parentTrack)} ${getY(fork + 0.5)} ${getX(track)} ${getY(fork + 0.3)} ${getX(track)} ${getY(fork + 0.9)}`;
    return createSvg("path", { d: `${start} V ${getY(rows.at(-1))}`, "data-color": track.color });
  };
  const renderDot = ({ event, track }, row) =>
    createSvg("circle", { cx: getX(track), cy: getY(row), r: event.id === seed.id ? 8 : 5.5, "data-color": track.color });
  return createSvg(
    "svg",
    { width: laneCount * LANE_WIDTH, height: entries.length * ROW_HEIGHT, "aria-hidden": "true" },
    tracks.map(renderLine),
    entries.map(renderDot),
  );
}

function renderTimeline(branches, seed) {
  const layout = computeLayout(branches.filter((branch) => branch.events.length));
  const renderEntry = ({ event, track }, row) => {
    const isSameDate = row > 0 && layout.entries[row - 1].event.time === event.time;
    const startsBranch = track.rows[0] === row && track.name !== event.name;
    return h(
      "li",
      { "aria-current": event.id === seed.id && "true" },
      h(isSameDate ? "time.visually-hidden" : "time", { datetime: event.time }, event.time ? formatDate(event.time) : "Undated"),
      h(
        "div",
        h(startsBranch ? "span.branch" : "span.visually-hidden", { "data-color": track.color }, "Branch: ", h("bdi", track.name)),
        h("a", { href: getRecordRoute(event), title: event.name }, h("bdi", event.name)),
      ),
    );
  };
  const style = { "--lanes": `${layout.laneCount * LANE_WIDTH}px`, "--row": `${ROW_HEIGHT}px` };
  return h("div.story", { style }, renderTracks(layout, seed), h("ol", layout.entries.map(renderEntry)));
}

export default async function renderStory(route) {
  const size = EVENT_COUNTS.find((count) => count === route.parameters.events) ?? EVENT_COUNTS[1];
  const { storyTree: tree } = await executeQuery(QUERY, { id: route.key, first: Number(size) });
  if (!tree) {
    return renderHeading("No such event", ["Choose one of the ", h("a", { href: buildRoute("all", "event") }, "events"), "."]);
  }
  const [seed] = tree.events;
  return [
    renderHeading(h("bdi", seed.name), "Its story, oldest first. Each line is a branch."),
    renderTabs(
      "Size",
      EVENT_COUNTS.map((events) => [events, `Up to ${events} events`, updateRoute(route, { events })]),
      size,
    ),
    h(
      "section.card",
      renderTimeline(tree.branches, seed),
      tree.events.length < 2 && renderEmpty("No other event is related to it yet. Add later articles with `attento build`."),
    ),
  ];
}
