// Follows a job until it is over. The server may be restarted meanwhile.
import { say, words } from "./toast.js";

const PAUSE_MS = 800;

async function look() {
  try {
    const response = await fetch(location.href);
    if (!response.ok) throw new Error(response.statusText);
    const now = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("progress");
    if (!now) return location.reload();
    for (const part of ["#step", "progress"]) {
      const [shown, fresh] = [document.querySelector(part), now.querySelector(part)];
      if (!shown.isEqualNode(fresh)) shown.replaceWith(fresh);
    }
  } catch {
    say(words.unreachable);
  }
  setTimeout(look, PAUSE_MS);
}

setTimeout(look, PAUSE_MS);
