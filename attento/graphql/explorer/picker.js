// Search as you type: a combobox, for the page's header and for dialogs.
import { executeQuery, NODE_FIELDS } from "./api.js";
import { setChildren, h, debounceRequest } from "./dom.js";
import { renderNote, KIND_LABELS, formatNumber } from "./components.js";

export const SEARCH_QUERY = `query ($text: String!, $kinds: [Kind!], $first: Int!, $offset: Int! = 0) {
  search(text: $text, kinds: $kinds, first: $first, offset: $offset) { ${NODE_FIELDS} }
}`;
const MAX_OPTIONS = 8;
const DEBOUNCE_MS = 90;

let pickerCount = 0;

/** `onSelect` receives the selected node; `onSubmit` receives the text if Enter is pressed with no selection. */
export function createPicker({ label, getKinds = () => null, excludedId, onSelect, onSubmit }) {
  const id = `picker-${++pickerCount}`;
  const list = h("ul.options", { id, role: "listbox", "aria-label": label, hidden: true });
  const input = h("input", {
    type: "text",
    role: "combobox",
    placeholder: label,
    maxlength: 200,
    autocomplete: "off",
    spellcheck: "false",
    "aria-label": label,
    "aria-autocomplete": "list",
    "aria-controls": id,
    "aria-expanded": "false",
  });
  let matches = [];
  let activeIndex = -1;
  let shouldOpen = false;

  function setExpanded(isExpanded) {
    list.hidden = !isExpanded;
    input.setAttribute("aria-expanded", String(isExpanded));
  }

  function closeList() {
    shouldOpen = false;
    activateOption(-1);
    setExpanded(false);
  }

  function activateOption(selectedIndex) {
    activeIndex = selectedIndex;
    matches.forEach((_, index) => list.children[index].setAttribute("aria-selected", String(index === selectedIndex)));
    input.setAttribute("aria-activedescendant", selectedIndex < 0 ? "" : `${id}-${selectedIndex}`);
  }

  function selectNode(node) {
    closeList();
    onSelect(node, input);
  }

  function showOptions(nodes, emptyMessage) {
    matches = nodes;
    const renderOption = (node, index) =>
      h(
        "li",
        { id: `${id}-${index}`, role: "option", onclick: () => selectNode(node) },
        h("span.record.grow", { "data-kind": node.kind }, h("bdi", node.name)),
        renderNote(`${KIND_LABELS[node.kind][0]} · ${formatNumber(node.weight)}`),
      );
    setChildren(list, nodes.length ? nodes.map(renderOption) : h("li.note", { role: "option", "aria-disabled": "true" }, emptyMessage));
    activateOption(onSubmit || !nodes.length ? -1 : 0);
    setExpanded(shouldOpen);
  }

  const searchNodes = debounceRequest(
    async () => (shouldOpen ? (await executeQuery(SEARCH_QUERY, { text: input.value, kinds: getKinds(), first: MAX_OPTIONS })).search : []),
    (nodes) =>
      showOptions(
        nodes.filter((node) => node.id !== excludedId),
        "Nothing has such a name. Try fewer words.",
      ),
    (error) => showOptions([], error.message),
    DEBOUNCE_MS,
  );

  input.addEventListener("input", () => {
    shouldOpen = Boolean(input.value.trim());
    activateOption(-1);
    searchNodes();
  });
  input.addEventListener("blur", closeList);
  // Keeps the focus in the input, or the list would close before the click event.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (["ArrowDown", "ArrowUp"].includes(event.key) && !list.hidden && matches.length) {
      activateOption(event.key === "ArrowDown" ? (activeIndex + 1) % matches.length : (activeIndex < 1 ? matches.length : activeIndex) - 1);
    } else if (event.key === "Enter" && activeIndex >= 0) {
      selectNode(matches[activeIndex]);
    } else if (event.key === "Enter" && onSubmit && input.value.trim()) {
      closeList();
      onSubmit(input.value.trim(), input);
    } else if (event.key === "Escape" && !list.hidden) {
      closeList();
    } else {
      return;
    }
    event.preventDefault();
  });
  return h("div.picker", input, list);
}
