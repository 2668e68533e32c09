// The API client and token storage.

const TOKEN_KEY = "attento.token";
const BASE_URL = new URL("..", import.meta.url);

export const NODE_FIELDS = "id name kind weight";
export const DOCUMENT_FIELDS = "id title url published";
export const EDGE_FIELDS = `type role score evidence approved source { ${NODE_FIELDS} } document { ${DOCUMENT_FIELDS} } target { ${NODE_FIELDS} }`;
export const CORRECTION_FIELDS = "id time action subject subjectName target targetName type text status reason";

export class ApiError extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

let inMemoryToken = null;

function getStoredToken() {
  try {
    return inMemoryToken ?? sessionStorage.getItem(TOKEN_KEY) ?? localStorage.getItem(TOKEN_KEY);
  } catch {
    return null;
  }
}

const buildAuthHeaders = (token) => (token ? { authorization: `Bearer ${token}` } : {});

async function fetchPath(path, options) {
  try {
    return await fetch(new URL(path, BASE_URL), options);
  } catch {
    throw new ApiError("The server is not responding. Start it again with `attento serve`, then try again.");
  }
}

export function sendOperation(operation, extraHeaders = {}) {
  const headers = new Headers({ "content-type": "application/json", ...buildAuthHeaders(getStoredToken()) });
  for (const pair of Object.entries(extraHeaders ?? {})) headers.set(...pair);
  return fetchPath("graphql", { method: "POST", headers, body: JSON.stringify(operation) });
}

export async function executeQuery(query, variables = {}) {
  const response = await sendOperation({ query, variables });
  const body = await response.json().catch(() => ({}));
  if (body.data && !body.errors) return body.data;
  const message = body.errors?.[0].message ?? `The server responded with status ${response.status}; try again.`;
  throw new ApiError(message, response.status);
}

/** Resolves to `{read, write, fromLink}`. */
export async function fetchPermissions(token = getStoredToken()) {
  return (await fetchPath("access", { headers: buildAuthHeaders(token) })).json();
}

/** Stores the token if the server accepts it. `tokenOrLink` is the token or the printed link. */
export async function storeTokenIfValid(tokenOrLink) {
  const token = tokenOrLink.trim().replace(/^.*#token=/, "");
  const permissions = /^[ -~]+$/.test(token) && (await fetchPermissions(token));
  if (!permissions?.write) return false;
  try {
    // Whatever next listens on this port can read localStorage, so only a token that expires with the server goes there.
    sessionStorage.removeItem(TOKEN_KEY);
    (permissions.fromLink ? localStorage : sessionStorage).setItem(TOKEN_KEY, token);
  } catch {
    inMemoryToken = token;
  }
  return true;
}
