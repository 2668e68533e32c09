// An edge with its score, its evidence, and the buttons that correct it.
import { trySubmit, getEdgeArguments } from "../mutations.js";
import { h } from "../dom.js";
import { renderButton, renderScore, renderEvidence, renderLink, getName, getEdgeLabel } from "../components.js";

export const getSource = (edge) => edge.source ?? edge.document;
export const getOtherEndpoint = (edge, id) => (edge.target.id === id ? getSource(edge) : edge.target);
export const describeEdge = (edge) => `${getName(getSource(edge))} ${getEdgeLabel(edge.type)} ${getName(edge.target)}`;

const ROLE_LABELS = { location: "location", trigger: "trigger", self: "itself" };

/** The cells of a row that links to the endpoint of `edge` other than `id`. */
export function renderEdgeCells(edge, id) {
  const renderAction = (label, mutation) =>
    renderButton(label, (event) => event.detail < 2 && trySubmit(mutation, getEdgeArguments(edge)), {
      "aria-label": `${label}: ${describeEdge(edge)}`,
    });
  const isManual = edge.score == null;
  return [
    h(
      "div.grow",
      renderLink(getOtherEndpoint(edge, id)),
      ROLE_LABELS[edge.role] && h("span.badge", ROLE_LABELS[edge.role]),
      renderEvidence(edge.evidence),
    ),
    renderScore(edge.score),
    h(
      "span.decision",
      isManual
        ? h("span.note", "Change it in Neo4j Browser")
        : [
            edge.approved ? h("span.badge.success", "approved") : renderAction("Approve", "approveEdge"),
            renderAction("Remove", "removeEdge"),
          ],
    ),
  ];
}
