// The chat. A question leaves the phone's keeping only when its answer has come.
import { answerTo } from "./ask-stream.js";
import { words } from "./toast.js";

const form = document.getElementById("composer");
const turns = document.getElementById("turns");
const KEPT = `question:${document.body.dataset.person}`;
let isBusy = false;

const made = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);
const newId = () => Array.from(crypto.getRandomValues(new Uint8Array(6)), (byte) => byte.toString(16).padStart(2, "0")).join("");

async function send(text, isTyped) {
  const { conversation, after, region, question } = form.elements;
  conversation.value ||= newId();
  const fields = new URLSearchParams({ question: text, conversation: conversation.value, after: after.value, region: region.value });
  const waiting = begin(text);
  if (isTyped) question.value = "";
  let last = {};
  try {
    for await (last of answerTo(fields)) if ("draft" in last) showDraft(waiting, last.draft);
  } catch {
    // What came last tells whether the answer had arrived.
  }
  setBusy(false);
  if (last.turn) return showAnswer(waiting, last);
  waiting.remove();
  if (isTyped) question.value = [text, question.value].filter(Boolean).join("\n");
  showFailure(last.error, isTyped ? () => form.requestSubmit() : () => send(text, false));
}

function begin(text) {
  const waiting = made("waiting");
  waiting.querySelector(".asked").textContent = text;
  form.querySelector("[role=alert]")?.remove();
  setBusy(true);
  turns.append(waiting);
  waiting.scrollIntoView({ block: "nearest" });
  return waiting;
}

function setBusy(busy) {
  isBusy = form.elements.send.disabled = busy;
  for (const each of turns.querySelectorAll("#welcome, .replies")) each.hidden = busy;
}

function showDraft(waiting, html) {
  const [prose, status] = waiting.querySelectorAll(".prose, .progress");
  prose.innerHTML = html;
  status.lastElementChild.textContent = prose.children.length ? status.dataset.writing : status.dataset.withdrawn;
}

function showAnswer(waiting, { turn, region }) {
  const { conversation, after, question, region: country } = form.elements;
  for (const each of turns.querySelectorAll("#welcome, .replies")) each.remove();
  waiting.outerHTML = turn;
  after.value = Number(after.value) + 1;
  if (region && ![...country.options].some(({ value }) => value === region)) country.add(new Option(region, region));
  if (region) country.value = region;
  sessionStorage.setItem(KEPT, question.value);
  history.replaceState(null, "", `/ask/${conversation.value}`);
  document.getElementById("afresh").hidden = false;
  const shown = turns.lastElementChild;
  // At a keyboard the next question can be typed at once. On a phone the keys would hide the answer.
  if (document.activeElement !== question || matchMedia("(pointer: coarse)").matches) shown.focus({ preventScroll: true });
  else document.getElementById("spoken").textContent = shown.querySelector(".prose").textContent;
  shown.scrollIntoView();
}

function showFailure(error, retry) {
  const notice = made("unsent");
  const [button, link] = notice.querySelectorAll("button, a");
  const { conversation, after } = form.elements;
  notice.querySelector("span").textContent = error ? (notice.dataset[error.code] ?? error.message) : words.unreachable;
  button.hidden = ["conflict", "sign_in_required", "not_found"].includes(error?.code);
  button.addEventListener("click", retry);
  link.hidden = !button.hidden;
  link.href = error?.code === "conflict" || (error?.code !== "not_found" && after.value > 0) ? `/ask/${conversation.value}` : "/ask";
  form.prepend(notice);
}

function listen({ question }) {
  question.value ||= sessionStorage.getItem(KEPT) ?? "";
  question.addEventListener("input", () => {
    sessionStorage.setItem(KEPT, question.value);
    question.setCustomValidity([...question.value.trim()].length > question.dataset.longest ? question.dataset.tooLong : "");
  });
  question.addEventListener("keydown", (event) => {
    // Safari ends a composition before it sends the Enter that chose the characters, with the code 229.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const reply = event.submitter?.name === "reply" ? event.submitter.value : "";
    if (!isBusy && (reply || question.value.trim())) send(reply || question.value.trim(), !reply);
  });
}

// A mark opens its document's quotes at those that its own sentence rests on.
turns.addEventListener("click", ({ target }) => {
  const opener = target.closest("[popovertarget]:not([popovertargetaction])");
  const source = opener?.popoverTargetElement;
  if (!source?.matches(".source")) return;
  const meant = opener.dataset.quotes?.split(" ") ?? [];
  source.querySelectorAll("figure").forEach((figure, place) => figure.classList.toggle("meant", meant.includes(String(place))));
  requestAnimationFrame(() => source.querySelector(".meant")?.scrollIntoView({ block: "nearest" }));
});

if (form) listen(form.elements);
