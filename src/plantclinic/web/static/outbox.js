// Makes the clinic work offline, and sends what was kept whenever there is a chance.
import { outbox, sendKept } from "./case-sending.js";
import "./outbox-list.js";
import { say } from "./toast.js";

// A phone often says that it is online when it is not, and tells nobody when it really is.
const RETRY_MS = 15000;
const { person } = document.body.dataset;
const language = document.documentElement.lang.slice(0, 2);
let isTrying = false;

async function attempt() {
  if (isTrying) return;
  isTrying = true;
  await sendKept().catch(() => null);
  isTrying = false;
}

if (person) localStorage.setItem("person", person);
addEventListener("submit", (event) => {
  if (event.target.matches("[data-sign-out]") && !event.defaultPrevented) localStorage.removeItem("person");
});

// The kept form is the same for everyone, so the last country is filled in here.
const region = document.querySelector("[data-offline] [name=region]");
const last = document.cookie.match(/(?:^|; )region=([\w-]+)/)?.[1];
for (const option of region?.options ?? []) if (option.value === last) option.defaultSelected = true;

outbox.addEventListener("kept", () => say(document.getElementById("outbox").dataset.kept));
addEventListener("online", attempt);
document.addEventListener("visibilitychange", attempt);
setInterval(attempt, RETRY_MS);
attempt();

// Browsers allow both only under HTTPS and on loopback.
if ("serviceWorker" in navigator) {
  navigator.serviceWorker.register("/service-worker.js").catch(() => null);
  caches.open("preferences").then((kept) => kept.put("/language", new Response(language)));
}
