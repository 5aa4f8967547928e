// Sends a new case, or keeps it until it can be sent. Each has a `key`, by which the clinic stores it only once.
import * as store from "./outbox-store.js";
import { post, Refused } from "./posting.js";

// Signed out, too many requests, and a clinic that is busy or cannot reach its store.
const PASSING = [401, 429, 503];
const underWay = new Set();

/** Fires "change". */
export const outbox = Object.assign(new EventTarget(), { needsSignIn: false, replaced: null });

const changed = () => outbox.dispatchEvent(new Event("change"));
const isPassing = (error) => !(error instanceof Refused) || PASSING.includes(error.status);

/** A page that is shown offline belongs to whoever was last signed in here. */
function person() {
  return document.body.dataset.person || localStorage.getItem("person") || "";
}

/** One that was entered while nobody was signed in goes to the next who is. */
export async function keptFor(name = person()) {
  return (await store.all()).filter((entry) => [name, ""].includes(entry.person) && !underWay.has(entry.key));
}

export async function forget(key) {
  await store.remove(key);
  changed();
}

/** Resolves to {id, address}, or to {} where it was kept. Rejects where the form must stay as it is. */
export async function send(formData) {
  const key = formData.get("key");
  underWay.add(key);
  // Kept first, as the page may be closed while a weak connection is still sending.
  const isKept = await keep(key, formData).catch(() => false);
  try {
    const answer = await post("/consultations", formData);
    if (isKept) await Promise.all([key, outbox.replaced ?? key].map(store.remove));
    return answer;
  } catch (error) {
    if (!isKept) throw error;
    if (!isPassing(error) || error.code === "model_unavailable") {
      await store.remove(key);
      throw error;
    }
    if (outbox.replaced) await store.remove(outbox.replaced);
    Object.assign(outbox, { needsSignIn: error.status === 401, replaced: null });
    navigator.storage?.persist?.();
    underWay.delete(key);
    outbox.dispatchEvent(new Event("kept"));
    return {};
  } finally {
    underWay.delete(key);
    changed();
  }
}

async function keep(key, formData) {
  await store.put({ key, person: person(), at: Date.now(), fields: [...formData], state: "waiting" });
  return true;
}

async function deliver(key) {
  // It may have been deleted, or sent by another tab, while an earlier one was on its way.
  const entry = await store.get(key);
  if (entry?.state !== "waiting") return;
  const data = new FormData();
  for (const [name, value] of entry.fields) data.append(name, value);
  try {
    const { address } = await post("/consultations", data);
    const fields = entry.fields.filter(([name]) => name !== "photos");
    await store.put({ ...entry, fields, state: "sent", address });
  } catch (error) {
    // Where only the photos' model is down, a later case in words can still go.
    if (error.code === "model_unavailable") return;
    if (isPassing(error)) throw error;
    await store.put({ ...entry, state: "refused", fault: error.message });
  }
  changed();
}

/** Only under the account that they were entered in, whoever is signed in by now. */
export async function sendKept() {
  const isWaiting = (entry) => entry.state === "waiting";
  if (!(await keptFor()).some(isWaiting)) return;
  const me = await fetch("/api/v1/me", { signal: AbortSignal.timeout(30000) });
  if (outbox.needsSignIn !== (me.status === 401)) {
    outbox.needsSignIn = me.status === 401;
    changed();
  }
  if (!me.ok) return;
  for (const entry of (await keptFor((await me.json()).name)).filter(isWaiting)) await deliver(entry.key);
}
