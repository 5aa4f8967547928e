// What every page does: shows that it is waiting, and sends no form twice.
import { say, words } from "./toast.js";

const PATIENCE_MS = 400;
const RESEND_MS = 15000;
let waiting;

function leave(text) {
  clearTimeout(waiting);
  waiting = setTimeout(() => say(text ?? words.working, { working: true }), PATIENCE_MS);
}

addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || "download" in form.dataset) return;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  const isResent = Date.now() - Number(form.dataset.sent ?? 0) < RESEND_MS;
  if (isResent || (question && !confirm(question))) return event.preventDefault();
  form.dataset.sent = Date.now();
  leave(form.dataset.working);
});

addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (link.matches("[data-back]") && history.length > 1) {
    event.preventDefault();
    history.back();
  } else if (!link.matches("[target], [download], [href*='#']")) {
    leave();
  }
});

addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  clearTimeout(waiting);
  say("");
  for (const form of document.forms) delete form.dataset.sent;
});
