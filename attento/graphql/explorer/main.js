// Renders the view of the current route. A view is an async function from a route to elements.
import { buildRoute, getCurrentRoute } from "./router.js";
import { storeTokenIfValid } from "./api.js";
import { showError } from "./mutations.js";
import { promptForToken, renderTokenPrompt, updateAccessButton } from "./dialog.js";
import { setChildren, h, hasModifierKey, isTyping } from "./dom.js";
import { getRecordRoute, renderError, renderHeading } from "./components.js";
import { createPicker } from "./picker.js";
import renderCorrectionLog from "./views/corrections.js";
import renderDocument from "./views/document.js";
import { renderNodeList, renderTrendingList, renderSearchResults } from "./views/lists.js";
import renderNode from "./views/node.js";
import renderOverview from "./views/overview.js";
import renderQueryView from "./views/query.js";
import renderReview from "./views/review.js";
import renderStory from "./views/story.js";
import renderTagView from "./views/tag.js";

const VIEWS = new Map(
  Object.entries({
    "": renderOverview,
    all: renderNodeList,
    rising: renderTrendingList,
    search: renderSearchResults,
    node: renderNode,
    document: renderDocument,
    story: renderStory,
    tag: renderTagView,
    query: renderQueryView,
    review: renderReview,
    corrections: renderCorrectionLog,
  }),
);
const main = document.querySelector("main");

let lastRenderId = 0;
let renderedPath = null;

function renderNotFound() {
  return renderHeading("No such page", ["Check the URL, or go to the ", h("a", { href: "#/" }, "overview"), "."]);
}

async function renderContent(route) {
  try {
    return await (VIEWS.get(route.view) ?? renderNotFound)(route);
  } catch (error) {
    return error.status === 401
      ? [renderHeading("Locked"), renderTokenPrompt()]
      : [renderHeading("This cannot be shown"), renderError(error)];
  }
}

async function consumeLinkToken() {
  const link = location.hash;
  history.replaceState(null, "", "#/");
  if (!(await storeTokenIfValid(link).catch(() => true))) {
    showError(new Error("This link's token has expired. To make corrections, open the link that the server printed last."));
  }
}

async function renderView() {
  const renderId = ++lastRenderId;
  main.setAttribute("aria-busy", "true");
  if (location.hash.startsWith("#token=")) await consumeLinkToken();
  const route = getCurrentRoute();
  const [content] = await Promise.all([renderContent(route), updateAccessButton()]);
  if (renderId !== lastRenderId) return;

  const focused = document.activeElement;
  const hadFocus = main.contains(focused);
  const path = buildRoute(route.view, route.key);
  const hasNavigated = path !== renderedPath;
  renderedPath = path;
  setChildren(main, content).removeAttribute("aria-busy");
  document.title = `${main.querySelector("h1").textContent} · Attento`;
  for (const tab of document.querySelectorAll("header nav a")) {
    tab.ariaCurrent = tab.hash === buildRoute(route.view) ? "page" : null;
  }
  if (hasNavigated) scrollTo(0, history.state?.scrolled ?? 0);
  if (hadFocus || (hasNavigated && !focused.matches(".picker input"))) {
    const focusTarget = (!hasNavigated && document.getElementById(focused.id)) || main.querySelector("[data-focus]") || main;
    focusTarget.focus({ preventScroll: true });
  }
}

function navigateTo(hash, input) {
  input.value = "";
  input.blur();
  location.hash = hash;
}

const searchBox = createPicker({
  label: "Search the graph",
  onSelect: (record, input) => navigateTo(getRecordRoute(record), input),
  onSubmit: (text, input) => navigateTo(buildRoute("search", null, { text }), input),
});
setChildren(document.getElementById("search"), searchBox, h("kbd", { "aria-hidden": "true" }, "/"));
document.getElementById("unlock").addEventListener("click", () => promptForToken().catch(showError));

addEventListener("keydown", (event) => {
  if (event.key !== "/" || isTyping(event) || hasModifierKey(event)) return;
  event.preventDefault();
  searchBox.querySelector("input").focus();
});
// A view renders after the browser would restore the scroll position, so `renderView` restores it.
history.scrollRestoration = "manual";
addEventListener("click", (event) => event.target.closest("a") && history.replaceState({ scrolled: scrollY }, ""));
addEventListener("hashchange", renderView);
addEventListener("refresh", renderView);
renderView();
