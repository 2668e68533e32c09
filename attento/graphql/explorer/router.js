// A view's route is `#/view/key?name=value`.

export function buildRoute(view, key, parameters = {}) {
  const searchParameters = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return `#/${view}${key ? `/${encodeURIComponent(key)}` : ""}${searchParameters.size ? `?${searchParameters}` : ""}`;
}

export function getCurrentRoute() {
  const [, view = "", key = "", search = ""] = location.hash.match(/^#\/([^/?]*)\/?([^?]*)\??(.*)$/) ?? [];
  const parameters = Object.fromEntries(new URLSearchParams(search));
  try {
    return { view, key: decodeURIComponent(key), parameters };
  } catch {
    return { view, key, parameters };
  }
}

export const updateRoute = (route, parameters) => buildRoute(route.view, route.key, { ...route.parameters, ...parameters });

export function getOffset(route, name = "from") {
  return Math.min(Math.max(Number.parseInt(route.parameters[name], 10) || 0, 0), 2 ** 30);
}

/** Renders the current view again with fresh data. */
export const refreshView = () => dispatchEvent(new Event("refresh"));
