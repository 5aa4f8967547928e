// Sends a case or a reply without leaving the page, so that a failure loses nothing.
import { photosOf } from "./case-photos.js";
import { send } from "./case-sending.js";
import { post, Refused } from "./posting.js";
import { say, words } from "./toast.js";

const ENOUGH = ["photos", "symptoms", "problem", "notes"];
const attempts = new WeakMap();

function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** The key stays for as long as the content does. */
async function dataOf(form) {
  const [photos, data] = [await photosOf(form), new FormData(form)];
  data.delete("photos");
  data.delete("key");
  const content = [JSON.stringify([...data]), ...photos];
  const last = attempts.get(form);
  const isRepeat = last?.content.length === content.length && content.every((each, at) => each === last.content[at]);
  attempts.set(form, isRepeat ? last : { content, key: newKey() });
  data.set("key", attempts.get(form).key);
  for (const photo of photos) data.append("photos", photo, "photo");
  return data;
}

function refuse(form, { code, message }) {
  const notice = form.querySelector(".refusal");
  for (const cause of notice.querySelectorAll("[data-code]")) cause.hidden = cause.dataset.code !== code;
  // A refusal that is about one field opens with its name.
  const [, name, rest] = message.match(/^([a-z_]+): (.*)/s) ?? [];
  const field = name && form.querySelector(`[name="${name}"]`);
  field?.closest("details")?.setAttribute("open", "");
  const label = field?.labels?.[0]?.textContent;
  notice.querySelector("p").textContent = label ? `${label}: ${rest}` : message;
  notice.hidden = false;
  notice.focus();
}

function wait(form, isWaiting) {
  form.toggleAttribute("data-waiting", isWaiting);
  say(isWaiting ? form.dataset.working : "", { working: isWaiting });
}

async function submit(form) {
  const [data, isNew] = [await dataOf(form), form.id === "case"];
  if (isNew && !ENOUGH.some((name) => String(data.get(name) ?? "").trim())) {
    wait(form, false);
    return refuse(form, { message: form.dataset.empty });
  }
  const { address } = await (isNew ? send(data) : post(form.getAttribute("action"), data));
  attempts.delete(form);
  if (address) return isNew ? location.assign(address) : location.replace(address);
  // It was put by, to be sent later.
  form.removeAttribute("data-waiting");
  form.reset();
}

for (const form of document.querySelectorAll("form[data-case]")) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (form.hasAttribute("data-waiting")) return;
    form.querySelector(".refusal").hidden = true;
    wait(form, true);
    submit(form).catch((error) => {
      wait(form, false);
      refuse(form, error instanceof Refused ? error : { message: words.unreachable });
    });
  });
  form.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
  addEventListener("pageshow", () => form.removeAttribute("data-waiting"));
}

// There is always an empty line for one more application.
addEventListener("input", ({ target }) => {
  if (target.name !== "used" || !target.value || target.nextElementSibling.name === "used") return;
  const next = target.cloneNode();
  next.removeAttribute("id");
  next.value = next.defaultValue = "";
  target.after(next);
});
