// Talks to the server, and keeps the operator's token for as long as the tab is open.

const TOKEN = "ojl-token";

export const token = {
  get: () => sessionStorage.getItem(TOKEN),
  set: (value) => sessionStorage.setItem(TOKEN, value),
  clear: () => sessionStorage.removeItem(TOKEN),
};

/** A GET, or a POST when there is a body. A failure has the `status`, or 0 with no reply. */
export async function request(path, bearer, body) {
  const headers = bearer ? { Authorization: `Bearer ${bearer}` } : {};
  const options = { headers, signal: AbortSignal.timeout(60000) };
  if (body) {
    headers["Content-Type"] = "application/json";
    Object.assign(options, { method: "POST", body: JSON.stringify(body) });
  }
  const reply = await fetch(`/ojl/${path}`, options).catch(() => null);
  const data = await reply?.json().catch(() => null);
  if (reply?.ok && data) return data;
  const message = data?.error ?? "The server did not answer. Try again in a moment.";
  throw Object.assign(new Error(message), { status: reply?.status ?? 0 });
}

export const api = (path, body) => request(`api/${path}`, token.get(), body);

/** Like `api`, but a reply that a later call has overtaken comes back as null. */
export function latestOnly() {
  let calls = 0;
  return async (path, body) => {
    const call = ++calls;
    const data = await api(path, body);
    return call === calls ? data : null;
  };
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
