// Submits corrections, reports their status and undoes them.
import { buildRoute, refreshView } from "./router.js";
import { executeQuery, CORRECTION_FIELDS, ApiError } from "./api.js";
import { promptForToken } from "./dialog.js";
import { setChildren, h } from "./dom.js";
import { renderNote, renderButton, renderTime, renderInlineCode, renderRows, getEdgeLabel } from "./components.js";

const VARIABLE_TYPES = { name: "String!", phrase: "String!", type: "EdgeType!", role: "String" };
const NOTICE_TIMEOUT_SECONDS = 15;
const ACTION_LABELS = {
  approve: "Approved",
  reject: "Rejected",
  rename: "Renamed",
  merge: "Merged",
  "add-edge": "Added",
  "remove-edge": "Removed",
  block: "Blocked",
  undo: "Reverted",
};

/** Runs one mutation, prompting for the token if the server requires it. */
export async function submitCorrection(mutation, variables) {
  // An older notice's Undo would now revert the wrong correction.
  setChildren(document.getElementById("notice"));
  const names = Object.keys(variables);
  const declarations = names.map((name) => `$${name}: ${VARIABLE_TYPES[name] ?? "ID!"}`);
  const argumentList = names.map((name) => `${name}: $${name}`);
  const operation = `mutation (${declarations}) { correction: ${mutation}(${argumentList}) { ${CORRECTION_FIELDS} } }`;
  try {
    return (await executeQuery(operation, variables)).correction;
  } catch (error) {
    if (![401, 403].includes(error.status)) throw error;
    if (!(await promptForToken())) throw new ApiError("Nothing was changed: corrections need the token.", error.status);
    return (await executeQuery(operation, variables)).correction;
  }
}

export function getEdgeArguments({ source, document, target, type, role }) {
  return { source: (source ?? document).id, target: target.id, type, role };
}

/** Submits a correction, offers to undo it and refreshes the view. Throws if it is rejected. */
export async function submitAndRefresh(mutation, variables) {
  const correction = await submitCorrection(mutation, variables);
  const pendingNote = correction.status === "PENDING" && " It will be applied when a build ends.";
  if (mutation === "undo") showNotice(["Undone.", pendingNote]);
  else
    showNotice(
      [describeCorrection(correction), ".", pendingNote],
      renderButton("Undo", () => trySubmit("undo", { correction: correction.id })),
    );
  refreshView();
}

let isSubmitting = false;

/** For buttons: one correction at a time, with the view dimmed until it is refreshed. */
export async function trySubmit(mutation, variables) {
  const main = document.querySelector("main");
  if (isSubmitting) return;
  isSubmitting = true;
  main.ariaBusy = "true";
  try {
    await submitAndRefresh(mutation, variables);
  } catch (error) {
    main.ariaBusy = null;
    showError(error);
  }
  isSubmitting = false;
}

let dismissTimer;

function showNotice(message, action, isError = false) {
  const notice = document.getElementById("notice");
  const closeButton = renderButton("×", () => setChildren(notice), { class: "quiet", "aria-label": "Dismiss" });
  setChildren(notice, h(isError ? "div.failed" : "div", h("span", message), action, closeButton));
  clearTimeout(dismissTimer);
  if (!isError)
    dismissTimer = setTimeout(() => notice.matches(":hover, :focus-within") || setChildren(notice), NOTICE_TIMEOUT_SECONDS * 1000);
}

export const showError = (error) => showNotice(renderInlineCode(error.message), null, true);

function describeCorrection({ action, subject, subjectName, target, targetName, type, text }) {
  if (action === "undo") return `${ACTION_LABELS.undo} a correction`;
  // The source of a TAGGED edge is a document, whose name is not recorded.
  const view = getEdgeLabel(type) === getEdgeLabel("TAGGED") ? "document" : "node";
  const renderEndpoint = (id, name, kind) => id && [" ", h("a", { href: buildRoute(kind, id) }, h("bdi", name ?? id))];
  const connective = { merge: " into", rename: " to" }[action] ?? (target && ` ${getEdgeLabel(type)}`);
  const endpoints = [renderEndpoint(subject, subjectName, view), connective, renderEndpoint(target, targetName, "node")];
  return [ACTION_LABELS[action] ?? action, target && action !== "merge" && ":", endpoints, text && [" ", h("q", text)]];
}

export function renderCorrections(corrections) {
  return renderRows(corrections, (correction) => {
    const isActive = correction.action !== "undo" && ["APPLIED", "PENDING", "DORMANT"].includes(correction.status);
    return [
      h(
        "div.grow",
        h("span.correction", { "data-status": correction.status }, describeCorrection(correction)),
        correction.reason && h("p.evidence", correction.reason),
      ),
      correction.status !== "APPLIED" && h("span.badge", correction.status.toLowerCase()),
      renderNote(renderTime(correction.time)),
      h("span.undo", isActive && renderButton("Undo", () => trySubmit("undo", { correction: correction.id }))),
    ];
  });
}
