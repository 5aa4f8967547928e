// Fills a list of suggestions when its field is entered, for the crop that is in the same form.
addEventListener("focusin", async ({ target }) => {
  const list = target.list;
  if (!list?.dataset.names) return;
  const crop = target.form?.elements.crop?.value ?? list.dataset.crop ?? "";
  const address = `${list.dataset.names}?${new URLSearchParams({ crop })}`;
  if (list.dataset.filled === address) return;
  const response = await fetch(address).catch(() => null);
  if (!response?.ok || response.redirected) return;
  list.replaceChildren(...(await response.json()).map((name) => new Option("", name)));
  list.dataset.filled = address;
});
