// Requests to the server. Each action is a method of `Workspace`, in workspace.py.

async function post(action, body) {
  const response = await fetch(`api/${action}`, { method: "POST", body: JSON.stringify(body) }).catch(() => {
    const message = "The studio is not running. Start it again; your edits are kept in this browser.";
    throw Object.assign(new Error(message), { offline: true });
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: "The studio failed; its terminal says why." }));
  throw Object.assign(new Error(error), { conflict: response.status === 409 });
}

export const request = async (action, body = {}) => (await post(action, body)).json();

/** A file, as `{ blob, name, notes }`. */
export async function requestFile(action, body) {
  const response = await post(action, body);
  return { blob: await response.blob(), ...JSON.parse(decodeURIComponent(response.headers.get("X-About"))) };
}
