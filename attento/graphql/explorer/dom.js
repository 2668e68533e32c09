// Builds elements. Strings become text nodes, so nothing from the graph is ever parsed as HTML.

function initializeElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const pair of Object.entries(value)) element.style.setProperty(...pair);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return setChildren(element, children);
}

/** Replaces an element's children. Arrays are flattened; null, undefined and false are omitted. */
export function setChildren(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

/** `h("a.chip", {href}, "text")`; the attributes are optional. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : null;
  const element = initializeElement(document.createElement(tag), attributes, rest);
  if (classes.length) element.classList.add(...classes);
  return element;
}

export function createSvg(tag, attributes, ...children) {
  return initializeElement(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export const isTyping = (event) => Boolean(event.target.closest?.("input, textarea, select, dialog"));
export const hasModifierKey = (event) => event.ctrlKey || event.metaKey || event.altKey;

/** Debounces `request` by `delayMs`. Only the latest call reaches `onResult` or `onError`. */
export function debounceRequest(request, onResult, onError, delayMs) {
  let timer;
  let lastCallId = 0;
  return () => {
    const callId = ++lastCallId;
    clearTimeout(timer);
    timer = setTimeout(async () => {
      try {
        const result = await request();
        if (callId === lastCallId) onResult(result);
      } catch (error) {
        if (callId === lastCallId) onError(error);
      }
    }, delayMs);
  };
}
