// One line at the foot of the page, which a screen reader speaks too.
const line = document.getElementById("toast");
let timer;

export const words = line.dataset;

export function say(text, { working = false } = {}) {
  clearTimeout(timer);
  line.textContent = text;
  line.classList.toggle("working", working);
  if (text && !working) timer = setTimeout(() => say(""), 5000);
}
