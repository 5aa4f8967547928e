// Shows the cases that this browser keeps, and what became of each.
import { forget, keptFor, outbox } from "./case-sending.js";

const panel = document.getElementById("outbox");
const form = document.getElementById("case");
const TITLE_LENGTH = 80;

function titleOf(entry) {
  const fields = Object.fromEntries(entry.fields);
  const when = new Date(entry.at).toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
  return [when, fields.crop, (fields.problem || fields.symptoms || "").slice(0, TITLE_LENGTH)].filter(Boolean).join(" · ");
}

/** The kept case stays until its corrected one has been taken. */
function edit(entry) {
  form.reset();
  const photos = new DataTransfer();
  for (const [name, value] of entry.fields) {
    const fields = [...form.elements].filter((field) => field.name === name && field.type !== "hidden");
    if (name === "photos") {
      photos.items.add(value);
    } else if (["radio", "checkbox"].includes(fields[0]?.type)) {
      for (const field of fields) field.checked = field.value === value;
    } else if (fields.length) {
      fields.at(-1).value = value;
      fields.at(-1).dispatchEvent(new Event("input", { bubbles: true }));
    }
    if (value) fields[0]?.closest("details")?.setAttribute("open", "");
  }
  Object.assign(form.querySelector("input[multiple]"), { files: photos.files }).dispatchEvent(new Event("change"));
  outbox.replaced = entry.key;
  form.elements.crop.focus();
}

function rowOf(entry) {
  const row = panel.querySelector(`template[data-state=${entry.state}]`).content.cloneNode(true);
  const part = (name) => row.querySelector(`[data-part=${name}]`);
  part("title").textContent = titleOf(entry);
  if (entry.state === "sent") {
    part("open").href = entry.address;
    return row;
  }
  part("delete").onclick = () => confirm(panel.dataset.confirmDelete) && forget(entry.key);
  if (entry.state === "refused") {
    part("fault").textContent = entry.fault;
    part("edit").onclick = () => (form ? edit(entry) : location.assign(`/#${entry.key}`));
  }
  return row;
}

async function show() {
  const entries = await keptFor();
  const opened = entries.find((entry) => entry.address === location.pathname && document.body.dataset.person);
  if (opened) return forget(opened.key);
  panel.querySelector("ul").replaceChildren(...entries.map(rowOf));
  panel.querySelector("[data-part=sign-in]").hidden = !outbox.needsSignIn;
  panel.hidden = !entries.length;
  const unsent = entries.filter((entry) => entry.state !== "sent");
  for (const leaving of document.querySelectorAll("[data-sign-out]")) {
    leaving.dataset.confirm = unsent.length ? panel.dataset.confirmSignOut : "";
  }
  return entries;
}

outbox.addEventListener("change", show);
outbox.addEventListener("kept", () => show().then(() => panel.focus()));

// Where the browser allows no storage there is nothing to show, and `send` tells of each failure.
const asked = (await show().catch(() => []))?.find((entry) => `#${entry.key}` === location.hash);
if (asked && form) edit(asked);
