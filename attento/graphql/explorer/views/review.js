// The keyboard-driven review queue. A key press advances immediately; its correction is submitted in order.
import { buildRoute } from "../router.js";
import { executeQuery, EDGE_FIELDS, NODE_FIELDS } from "../api.js";
import { showError, submitCorrection, getEdgeArguments } from "../mutations.js";
import { setChildren, h, hasModifierKey } from "../dom.js";
import {
  getRecordRoute,
  renderNote,
  renderButton,
  renderScore,
  renderEmpty,
  renderEvidence,
  renderHeading,
  renderLink,
  formatNumber,
  renderQuotes,
  renderTabs,
  getEdgeLabel,
} from "../components.js";
import { getSource } from "./edges.js";

const BATCH_SIZE = 30;
const PREFETCH_THRESHOLD = 8;
const SHORTCUTS = [
  ["a", "approve"],
  ["r", "reject"],
  ["j k", "move"],
  ["u", "undo"],
  ["o", "open"],
];

const defineEdgeQueue = (title, type) => ({
  title,
  field: `reviewEdges(type: ${type}, first: ${BATCH_SIZE}, offset: $offset) { ${EDGE_FIELDS} }`,
  mutations: { approved: "approveEdge", rejected: "removeEdge" },
  getArguments: getEdgeArguments,
  getRecord: getSource,
  renderCells: (edge) => [
    h(
      "div.grow",
      renderLink(getSource(edge)),
      h("span.edge-label", ` ${getEdgeLabel(type)} `),
      renderLink(edge.target),
      renderEvidence(edge.evidence),
    ),
    renderScore(edge.score),
  ],
});

const defineNodeQueue = (title, kind) => ({
  title,
  field: `reviewNodes(kind: ${kind}, first: ${BATCH_SIZE}, offset: $offset) {
    ${NODE_FIELDS} parents(first: 3) { name } children(first: 4) { name } documents(first: 1) { name: title }
  }`,
  mutations: { approved: "approve", rejected: "reject" },
  getArguments: (node) => ({ node: node.id }),
  getRecord: (node) => node,
  renderCells(node) {
    const neighborGroups = Object.entries({ includes: node.children, "belongs to": node.parents, document: node.documents });
    const [label, neighbors] = neighborGroups.find(([, group]) => group.length) ?? ["no isA edges", []];
    const hint = h("p.evidence", h("span.method", label), renderQuotes(neighbors.map(({ name }) => name)));
    return [h("div.grow", renderLink(node), hint), renderNote(`weight ${formatNumber(node.weight)}`)];
  },
});

const QUEUES = new Map([
  ["is-a", defineEdgeQueue("isA edges", "IS_A")],
  ["involves", defineEdgeQueue("Involvements", "INVOLVES")],
  ["correlates", defineEdgeQueue("Correlations", "CORRELATES")],
  ["tags", defineEdgeQueue("Tags", "TAGGED")],
  ["concepts", defineNodeQueue("Concepts", "CONCEPT")],
  ["entities", defineNodeQueue("Entities", "ENTITY")],
  ["events", defineNodeQueue("Events", "EVENT")],
  ["topics", defineNodeQueue("Topics", "TOPIC")],
]);

class ReviewQueue {
  items = [];
  decidedItems = [];
  seenKeys = new Set();
  index = 0;
  isExhausted = false;
  lastTask = Promise.resolve();
  pendingCount = 0;
  list = h("ul.rows.queue", { "aria-label": "Review queue", onkeydown: (event) => this.handleKey(event) });

  constructor(queue) {
    this.queue = queue;
  }

  /** Decided items have left the server's queue, and skipped items are still at its head. */
  async loadMore() {
    if (this.isExhausted || this.items.length - this.index > PREFETCH_THRESHOLD) return;
    const offset = this.items.filter((item) => !item.correction).length;
    const { subjects } = await executeQuery(`query ($offset: Int!) { subjects: ${this.queue.field} }`, { offset });
    this.isExhausted = subjects.length < BATCH_SIZE;
    for (const subject of subjects) {
      const key = JSON.stringify(this.queue.getArguments(subject));
      if (!this.seenKeys.has(key)) this.addItem(subject);
      this.seenKeys.add(key);
    }
  }

  addItem(subject) {
    const index = this.items.length;
    const item = { subject, index, decision: null, correction: null, controls: h("span.decision") };
    const attributes = { tabindex: -1, "data-focus": index === 0, onfocusin: () => this.selectItem(index) };
    item.row = h("li", attributes, this.queue.renderCells(subject), item.controls);
    this.items.push(item);
    this.list.append(item.row);
    this.setDecision(item, null);
    if (index === 0) this.selectItem(0);
  }

  setDecision(item, decision) {
    item.decision = decision;
    item.row.dataset.decision = decision ?? "";
    const ignoreDoubleClick = (runAction) => (event) => (event.detail < 2 ? runAction() : this.moveFocus(this.index));
    setChildren(
      item.controls,
      decision
        ? [
            h(decision === "approved" ? "span.badge.success" : "span.badge", decision),
            renderButton(
              "Undo",
              ignoreDoubleClick(() => this.undoDecision(item)),
            ),
          ]
        : [
            renderButton(
              "Approve",
              ignoreDoubleClick(() => this.submitDecision(item, "approved")),
            ),
            renderButton(
              "Reject",
              ignoreDoubleClick(() => this.submitDecision(item, "rejected")),
            ),
          ],
    );
  }

  selectItem(index) {
    Object.assign(this.items[this.index].row, { ariaCurrent: null, tabIndex: -1 });
    Object.assign(this.items[index].row, { ariaCurrent: "true", tabIndex: 0 });
    this.index = index;
  }

  moveFocus(targetIndex) {
    const { row, index } = this.items[Math.min(Math.max(targetIndex, 0), this.items.length - 1)];
    this.selectItem(index);
    row.focus({ preventScroll: true });
    row.scrollIntoView({ block: "nearest" });
    this.lastTask = this.lastTask.then(() => this.loadMore()).catch(showError);
  }

  /** Runs `task` after all earlier tasks. The browser warns against leaving the page until it has finished. */
  enqueueTask(task, rollBack) {
    const warnBeforeUnload = (event) => event.preventDefault();
    addEventListener("beforeunload", warnBeforeUnload);
    this.list.ariaBusy = String(++this.pendingCount > 0);
    this.lastTask = this.lastTask.then(task).catch((error) => {
      rollBack();
      showError(error);
    });
    this.lastTask = this.lastTask.then(() => {
      removeEventListener("beforeunload", warnBeforeUnload);
      this.list.ariaBusy = String(--this.pendingCount > 0);
    });
  }

  submitDecision(item, decision) {
    if (item.decision) return;
    this.setDecision(item, decision);
    this.decidedItems.push(item);
    const sendMutation = () => submitCorrection(this.queue.mutations[decision], this.queue.getArguments(item.subject));
    this.enqueueTask(
      async () => (item.correction = await sendMutation()),
      () => this.setDecision(item, null),
    );
    this.moveFocus(item.index + 1);
  }

  undoDecision(item = this.decidedItems.findLast((entry) => entry.decision)) {
    if (!item) return;
    const { decision } = item;
    this.setDecision(item, null);
    const revertDecision = async () => {
      if (item.correction) await submitCorrection("undo", { correction: item.correction.id });
      item.correction = null;
    };
    this.enqueueTask(revertDecision, () => this.setDecision(item, decision));
    this.moveFocus(item.index);
  }

  handleKey(event) {
    const item = this.items[this.index];
    const key = event.key.toLowerCase();
    const step = { j: 1, arrowdown: 1, k: -1, arrowup: -1 }[key];
    const runAction = {
      a: () => this.submitDecision(item, "approved"),
      r: () => this.submitDecision(item, "rejected"),
      u: () => this.undoDecision(item.decision ? item : undefined),
      o: () => (location.hash = getRecordRoute(this.queue.getRecord(item.subject))),
    }[key];
    if (hasModifierKey(event) || !(step || runAction)) return;
    event.preventDefault();
    if (step) this.moveFocus(this.index + step);
    // A repeating key must not decide rows that nobody has read.
    else if (!event.repeat) runAction();
  }
}

export default async function renderReview(route) {
  const name = QUEUES.has(route.key) ? route.key : "is-a";
  const queue = new ReviewQueue(QUEUES.get(name));
  await queue.loadMore();
  const renderShortcut = ([keys, description]) =>
    h(
      "span",
      keys.split(" ").map((key) => h("kbd", key)),
      description,
    );
  return [
    renderHeading("Review", "Highest traffic and lowest confidence first. Decisions persist across builds."),
    renderTabs(
      "Queues",
      [...QUEUES].map(([entry, { title }]) => [entry, title, buildRoute("review", entry)]),
      name,
    ),
    h(
      "section.card",
      queue.items.length
        ? [h("p.keys", SHORTCUTS.map(renderShortcut)), queue.list]
        : renderEmpty("Nothing here is waiting for review. Try another queue, or come back after the next build."),
    ),
  ];
}
