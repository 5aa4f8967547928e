// Shows a password while it is typed, and copies a new token.
import "./copying.js";

for (const button of document.querySelectorAll("[data-reveals]")) {
  const input = document.getElementById(button.dataset.reveals);
  const reveal = (isShown) => {
    input.type = isShown ? "text" : "password";
    button.setAttribute("aria-pressed", isShown);
  };
  button.hidden = false;
  button.addEventListener("click", () => reveal(input.type === "password"));
  // Or the browser would remember it as it does any text.
  input.form.addEventListener("submit", () => reveal(false));
}
