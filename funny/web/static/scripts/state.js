// The one owner of the page's state: a visitor's results, and which of them is open.
// Opening one never stops another; only `cancel` and `remove` stop work.
//
// A result has the server's `token`, `title`, `address`, `finished`, `working`, `playable` and
// `expiring`, and `expired` once it is gone. One that was started on this page has `file`, the
// browser's own File, and `inputs`. A tab may keep what it needs on a result, too.
import { postJson, request } from "./requests.js";

const STORED = "funny-results";
const MAX_RESULTS = 200;
const BUSY_MS = 1000, IDLE_MS = 20_000;

const known = new Map(); // by token, oldest first
const listeners = new Set();
let syncing = Promise.resolve(), timer = null;

export let opened = {}; // has no token when none is open
export let rendered = {}; // the server's HTML that lists the results

export const results = () => [...known.values()].filter((result) => !result.expired);

export function onChange(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function open(result) {
  opened = result ?? {};
  notify();
}

// Adds a job to the visitor's results. Null for what cannot be a token.
export function remember(token, details = {}) {
  if (!/^[\w-]+$/.test(token ?? "")) return null;
  if (!known.has(token)) {
    known.set(token, { token, address: { job: token } });
    store([...stored(), token]);
    sync();
  }
  return Object.assign(known.get(token), details);
}

// The result that an address names with `job`, `example` or `episode`. A visitor who opens an
// example again finds their own corrections.
export async function resultFor(query) {
  const kind = ["example", "episode"].find((name) => query.has(name));
  if (!kind) return remember(query.get("job"));
  const address = { [kind]: query.get(kind) };
  await sync();
  const own = results().findLast((result) => result.address[kind] === address[kind] && !result.stopped);
  if (own) return own;
  const reply = await request(`jobs?${new URLSearchParams(address)}`, { method: "POST" });
  return remember((await reply.json()).job, { address });
}

export function whenFinished(result) {
  return new Promise((done) => {
    const check = () => (result.finished || result.expired) && (stopListening(), done(result));
    const stopListening = onChange(check);
    check();
  });
}

export const cancel = (result) => request(`jobs/${result.token}/cancel`, { method: "POST" }).then(sync);
export const keep = (result) => request(`jobs/${result.token}/keep`, { method: "POST" }).then(sync);
export const remove = (result) => request(`jobs/${result.token}`, { method: "DELETE" }).then(sync);

// Asks the server how every result stands, which also tells it that their visitor is still here.
export function sync() {
  syncing = syncing.then(ask).catch(() => null).then((answer) => {
    clearTimeout(timer);
    timer = setTimeout(sync, !answer || results().some((result) => result.working) ? BUSY_MS : IDLE_MS);
    if (answer) notify();
  });
  return syncing;
}

async function ask() {
  const tokens = [...new Set([...stored(), ...results().map(({ token }) => token)])].slice(-MAX_RESULTS);
  const { results: found, ...html } = await postJson("ui/results", tokens);
  rendered = html;
  for (const one of found) known.set(one.token, Object.assign(known.get(one.token) ?? {}, one));
  const gone = tokens.filter((token) => !found.some((one) => one.token === token));
  for (const token of gone) Object.assign(known.get(token) ?? {}, { expired: true, working: false, expiring: false });
  store(stored().filter((token) => !gone.includes(token)));
  return found;
}

function notify() {
  for (const listener of listeners) queueMicrotask(listener);
}

// A browser may refuse storage, as in another site's frame. Results then last until a reload.
function stored() {
  try {
    return JSON.parse(localStorage.getItem(STORED)) ?? [];
  } catch {
    return [];
  }
}

function store(tokens) {
  try {
    localStorage.setItem(STORED, JSON.stringify([...new Set(tokens)].slice(-MAX_RESULTS)));
  } catch {}
}

document.addEventListener("visibilitychange", () => document.hidden || sync());
