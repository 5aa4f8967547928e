// Fetches a use's card each time that its row is opened, and remembers a reviewer's name within the tab.
addEventListener("toggle", async ({ target }) => {
  if (!target.matches("details[data-card][open]")) return;
  const holder = target.querySelector(".opened");
  target.link ??= holder.firstElementChild;
  holder.replaceChildren(Object.assign(document.createElement("span"), { className: "spinner" }));
  const response = await fetch(`${target.link.href}&bare=true`).catch(() => null);
  const card = response?.ok && !response.redirected && (await response.text().catch(() => null));
  if (card) holder.innerHTML = card;
  else holder.replaceChildren(target.link);
}, true);

const reviewer = document.querySelector("input[name=by]");
if (reviewer) {
  reviewer.value ||= sessionStorage.getItem("reviewer") ?? "";
  reviewer.form.addEventListener("submit", () => sessionStorage.setItem("reviewer", reviewer.value));
}
