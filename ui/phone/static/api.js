// Talking to the server, and keeping the token that pairing gave.
export class Refused extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
export const newKey = () => Math.random().toString(36).slice(2);
export const isPaired = () => Boolean(localStorage.token);

// Which of the runs the page is showing. Empty for the first.
export const chosen = { place: "" };

export async function call(path, { body, key = "", secret = localStorage.token, patienceMs = 20000, place = chosen.place } = {}) {
  const where = place && `${path.includes("?") ? "&" : "?"}place=${encodeURIComponent(place)}`;
  const response = await fetch(`api/${path}${where}`, {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    headers: { Authorization: `Bearer ${secret}`, "Idempotency-Key": key },
    signal: AbortSignal.timeout(patienceMs),
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => null); // A tunnel has error pages of its own.
  if (!answer) throw new Error(response.statusText);
  if (response.status === 401 && secret === localStorage.token) localStorage.removeItem("token");
  throw new Refused(response.status, answer.error?.message ?? response.statusText);
}

// Gives false if the link only views and the phone has control, which it then keeps.
export async function pair(link) {
  const response = await call("pair", { body: {}, secret: encodeURIComponent(link.split("#").pop().trim()) });
  const { token, right } = await response.json();
  if (right !== "control" && isPaired() && (await hasControl())) return false;
  localStorage.token = token;
  return true;
}

async function hasControl() {
  try {
    return (await (await call("state")).json()).right === "control";
  } catch (error) {
    if (error.status) return false;
    throw error;
  }
}
