// Paste an article to see its tags highlighted.
import { executeQuery, NODE_FIELDS } from "../api.js";
import { renderField } from "../dialog.js";
import { setChildren, h, debounceRequest } from "../dom.js";
import { renderCard, renderScore, renderEmpty, renderEvidence, renderError, renderHeading, renderLink, renderRows } from "../components.js";
import { highlightTags } from "./highlight.js";

const DEBOUNCE_MS = 250;
const QUERY = `query ($title: String, $text: String) {
  tag(documents: [{ title: $title, text: $text }]) { tags(first: 100) { score reason attention { ${NODE_FIELDS} aliases } } }
}`;

// An article is too long and too private for the URL, so it is stored in memory until the page closes.
const article = { title: "", text: "" };

async function renderTags() {
  const { title, text } = article;
  if (!title.trim() && !text.trim())
    return renderCard("Tags", renderEmpty("Paste a title, a text or both. Nothing that you paste is stored."));
  const [{ tags }] = (await executeQuery(QUERY, { title, text })).tag;
  if (!tags.length)
    return renderCard("Tags", renderEmpty("Nothing in the graph fits it. Try a longer text on a subject that the log covers."));
  const renderCells = (tag) => [h("div.grow", renderLink(tag.attention), renderEvidence(tag.reason)), renderScore(tag.score)];
  return [
    h("section.card.article", Boolean(title) && h("h2", h("span", highlightTags(title, tags))), h("p", highlightTags(text, tags))),
    renderCard("Tags", renderRows(tags, renderCells)),
  ];
}

export default async function renderTagView() {
  const results = h("div", await renderTags().catch(renderError));
  const updateResults = debounceRequest(
    renderTags,
    (content) => setChildren(results, content),
    (error) => setChildren(results, renderError(error)),
    DEBOUNCE_MS,
  );
  const bindControl = (element, name) => {
    element.value = article[name];
    element.addEventListener("input", () => {
      article[name] = element.value;
      updateResults();
    });
    return element;
  };
  return [
    renderHeading("Tag an article", "See what Attento takes it to be about, and why."),
    h(
      "div.two-columns",
      h(
        "section.card",
        renderField("Title", bindControl(h("input", { id: "title", type: "text" }), "title")),
        renderField("Text", bindControl(h("textarea", { id: "text", rows: 16, "data-focus": true }), "text")),
      ),
      results,
    ),
  ];
}
