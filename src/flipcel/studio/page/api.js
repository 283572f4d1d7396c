// Requests to the server. Each action is a method of `Workspace`, in workspace.py.

/** A message for the user. `status` is the answer's, or 0 if none came. `clashes` come with a conflict. */
export class Refusal extends Error {
  constructor(message, status, clashes = []) {
    super(message);
    Object.assign(this, { status, clashes });
  }
}

async function post(action, body) {
  const response = await fetch(`api/${action}`, { method: "POST", body: JSON.stringify(body) }).catch(() => {
    throw new Refusal("The studio is not running. Start it again; your edits are kept in this browser.", 0);
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({ error: "The studio failed; its terminal says why." }));
  throw new Refusal(answer.error, response.status, answer.clashes);
}

export const request = async (action, body = {}) => (await post(action, body)).json();

/** A file, as `{ blob, name, notes }`. */
export async function requestFile(action, body) {
  const response = await post(action, body);
  return { blob: await response.blob(), ...JSON.parse(decodeURIComponent(response.headers.get("X-About"))) };
}
