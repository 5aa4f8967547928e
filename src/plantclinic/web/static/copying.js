// A button with data-copies copies the text of the field that it names.
import { say, words } from "./toast.js";

for (const button of document.querySelectorAll("[data-copies]")) {
  const field = document.getElementById(button.dataset.copies);
  button.hidden = false;
  button.addEventListener("click", async () => {
    field.select();
    field.setSelectionRange(0, field.value.length);
    // The clipboard API needs HTTPS, which a clinic's own network seldom has. Failing both, the text stays selected.
    if (!document.execCommand("copy")) await navigator.clipboard.writeText(field.value);
    say(words.copied);
  });
}
