// The corrections that act on a whole node.
import { trySubmit, submitAndRefresh } from "../mutations.js";
import { showDialog, renderField } from "../dialog.js";
import { h } from "../dom.js";
import { renderButton } from "../components.js";
import { createPicker } from "../picker.js";

const PARENT_KINDS = ["CATEGORY", "CONCEPT", "EVENT", "TOPIC"];
const EVENT_KINDS = ["EVENT", "TOPIC"];
const ATTENTION_KINDS = [...PARENT_KINDS, "ENTITY"];

/** The edges that can be added, with the valid node types at both endpoints. */
const RELATIONS = [
  { label: "belongs to…", type: "IS_A", nodeKinds: ATTENTION_KINDS, otherKinds: PARENT_KINDS },
  { label: "includes…", type: "IS_A", nodeKinds: PARENT_KINDS, otherKinds: ATTENTION_KINDS, isIncoming: true },
  { label: "correlates with…", type: "CORRELATES", nodeKinds: ["ENTITY"], otherKinds: ["ENTITY"] },
  { label: "involves…", type: "INVOLVES", nodeKinds: EVENT_KINDS, otherKinds: ["ENTITY", "CONCEPT", "TRIGGER"] },
  { label: "happened in…", type: "INVOLVES", role: "location", nodeKinds: EVENT_KINDS, otherKinds: ["ENTITY"] },
  { label: "is involved in…", type: "INVOLVES", nodeKinds: ["ENTITY", "CONCEPT", "TRIGGER"], otherKinds: EVENT_KINDS, isIncoming: true },
];

/** Returns a picker, and a function that returns the id of the selected node. */
function createNodePicker(node, getKinds) {
  let selected = null;
  const onSelect = (match, input) => ([selected, input.value] = [match, match.name]);
  const control = createPicker({ label: "Search for the other node", getKinds, excludedId: node.id, onSelect });
  control.addEventListener("input", () => (selected = null));
  const getSelectedId = () => {
    if (!selected) throw new Error("Type a name, then choose a node from the list.");
    return selected.id;
  };
  return [control, getSelectedId];
}

function showRenameDialog(node) {
  const input = h("input", { type: "text", value: node.name, required: true, maxlength: 1000 });
  showDialog({
    title: "Rename",
    description: "The id stays, and the old name becomes an alias.",
    content: renderField("New name", input),
    action: "Rename",
    submit: () => submitAndRefresh("rename", { node: node.id, name: input.value }),
  });
}

function showMergeDialog(node) {
  const [control, getSelectedId] = createNodePicker(node, () => [node.kind]);
  showDialog({
    title: `Merge “${node.name}” into…`,
    description: "The other node takes this one's names, edges and weight.",
    content: control,
    action: "Merge",
    submit: () => submitAndRefresh("merge", { node: node.id, into: getSelectedId() }),
  });
}

function showAddEdgeDialog(node) {
  const relations = RELATIONS.filter(({ nodeKinds }) => nodeKinds.includes(node.kind));
  const select = h(
    "select",
    relations.map(({ label }) => h("option", label)),
  );
  const [control, getSelectedId] = createNodePicker(node, () => relations[select.selectedIndex].otherKinds);
  showDialog({
    title: "Add an edge",
    description: "Every later build keeps it.",
    content: [renderField(node.name, select), control],
    action: "Add",
    submit() {
      const { type, role = null, isIncoming } = relations[select.selectedIndex];
      const [source, target] = isIncoming ? [getSelectedId(), node.id] : [node.id, getSelectedId()];
      return submitAndRefresh("addEdge", { source, target, type, role });
    },
  });
}

export function renderNodeActions(node) {
  return [
    !node.approved && renderButton("Approve", () => trySubmit("approve", { node: node.id })),
    renderButton("Rename", () => showRenameDialog(node), { id: "rename" }),
    renderButton("Merge", () => showMergeDialog(node), { id: "merge" }),
    renderButton("Add an edge", () => showAddEdgeDialog(node), { id: "add-edge" }),
    renderButton("Reject", () => trySubmit("reject", { node: node.id }), { class: "danger" }),
  ];
}
