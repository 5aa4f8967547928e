import { say, words } from "./toast.js";

const message = document.getElementById("message");

document.getElementById("print").addEventListener("click", () => print());

document.getElementById("copy").addEventListener("click", async () => {
  message.select();
  message.setSelectionRange(0, message.value.length);
  // The clipboard API needs HTTPS, which a clinic's own network seldom has. Failing both, the text stays selected.
  if (!document.execCommand("copy")) await navigator.clipboard.writeText(message.value);
  say(words.copied);
});
