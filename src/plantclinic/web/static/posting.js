// Posts a form's data, and reads the clinic's answer.
import { words } from "./toast.js";

const PATIENCE_MS = 10 * 60 * 1000;

export class Refused extends Error {
  constructor(status, { code, message }) {
    super(message);
    Object.assign(this, { status, code });
  }
}

export async function post(address, body) {
  const headers = { Accept: "application/json" };
  const response = await fetch(address, { method: "POST", body, headers, signal: AbortSignal.timeout(PATIENCE_MS) });
  // A proxy refuses it in words of its own, and would do so again.
  if (response.status === 413 && !response.headers.get("Content-Type")?.includes("json")) {
    throw new Refused(413, { code: "too_large", message: words.tooLarge });
  }
  const answer = await response.json();
  if (!response.ok) throw new Refused(response.status, answer.error);
  return answer;
}
