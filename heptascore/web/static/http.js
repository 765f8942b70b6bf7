// A failed request. `status` is 0 if the server did not answer, and `fields` is the JSON of its answer, if any.
export class RequestError extends Error {
  constructor(message, status, fields = {}) {
    super(message);
    this.status = status;
    this.fields = fields;
  }
}

const NO_SERVER_MESSAGE = "heptascore is not running, or does not answer. Start it again, and keep this page open.";

export async function sendRequest(url, options = {}) {
  let response;
  let text;
  try {
    response = await fetch(url, options);
    if (response.ok) return response;
    text = await response.text();
  } catch {
    throw new RequestError(NO_SERVER_MESSAGE, 0);
  }
  const fields = response.headers.get("Content-Type") === "application/json" ? JSON.parse(text) : {};
  throw new RequestError(fields.message ?? `heptascore answered ${response.status}: ${text}.`, response.status, fields);
}

export async function requestJson(url, options = {}) {
  return (await sendRequest(url, options)).json();
}

export const sendPost = (url, body) => requestJson(url, { method: "POST", body });

// Create a meet from `content`, a file or a string. `name` labels it.
export const uploadFile = (name, content) => sendPost(`/meets/from-file?${new URLSearchParams({ name })}`, content);

export function postJson(url, value, options = {}) {
  const headers = { "Content-Type": "application/json" };
  return requestJson(url, { ...options, method: "POST", headers, body: JSON.stringify(value) });
}
