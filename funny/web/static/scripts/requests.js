// Asks the server. A refusal becomes an error with the server's sentence and status.
export async function request(address, options) {
  const reply = await fetch(address, options).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (reply.ok) return reply;
  const { error } = await reply.json().catch(() => ({}));
  throw Object.assign(new Error(error ?? "That failed on the server."), { status: reply.status });
}
