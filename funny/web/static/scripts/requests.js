// Asks the server. A refusal becomes an error with the server's sentence and status.
export const unreachable = () => Object.assign(new Error("The server cannot be reached."), { status: 0 });

export const refusal = (status, body) =>
  Object.assign(new Error(body?.error ?? "That failed on the server."), { status });

export async function request(address, options) {
  const reply = await fetch(address, options).catch((error) => {
    throw error.name === "AbortError" ? error : unreachable();
  });
  if (reply.ok) return reply;
  throw refusal(reply.status, await reply.json().catch(() => null));
}

export async function postJson(address, value) {
  const headers = { "Content-Type": "application/json" };
  return (await request(address, { method: "POST", headers, body: JSON.stringify(value) })).json();
}
