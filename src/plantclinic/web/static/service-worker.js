// Keeps the case form and its files, and shows it where the clinic cannot be reached. It keeps no other page.
// web/offline.py puts RELEASE above this.
const KEPT = `release-${RELEASE.name}`;
const FRONT_PAGE_PATIENCE_MS = 8000;
// What a proxy says when the clinic behind it is down.
const GATEWAY_FAULTS = [502, 504];

async function keep() {
  const forms = RELEASE.languages.map((code) => new Request(`/offline?lang=${code}`, { credentials: "omit" }));
  await (await caches.open(KEPT)).addAll([...forms, ...RELEASE.assets]);
  await skipWaiting();
}

async function dropOlder() {
  const older = (await caches.keys()).filter((name) => name.startsWith("release-") && name !== KEPT);
  await Promise.all(older.map((name) => caches.delete(name)));
  await clients.claim();
}

async function offlinePage(address) {
  const last = await (await caches.match("/language"))?.text();
  const code = [address.searchParams.get("lang"), last, "en"].find((each) => RELEASE.languages.includes(each));
  return caches.match(`/offline?lang=${code}`, { cacheName: KEPT, ignoreVary: true });
}

async function navigate(request, address) {
  const answers = [fetch(request)];
  if (address.pathname === "/") answers.push(new Promise((resolve) => setTimeout(resolve, FRONT_PAGE_PATIENCE_MS)));
  const response = await Promise.race(answers).catch(() => null);
  if (response && !GATEWAY_FAULTS.includes(response.status)) return response;
  return (await offlinePage(address)) ?? answers[0];
}

addEventListener("install", (event) => event.waitUntil(keep()));
addEventListener("activate", (event) => event.waitUntil(dropOlder()));

addEventListener("fetch", (event) => {
  const { request } = event;
  const address = new URL(request.url);
  if (request.method !== "GET") return;
  if (request.mode === "navigate") {
    event.respondWith(navigate(request, address));
  } else if (RELEASE.assets.includes(address.pathname)) {
    event.respondWith(caches.match(address.pathname, { ignoreVary: true }).then((kept) => kept ?? fetch(request)));
  }
});
