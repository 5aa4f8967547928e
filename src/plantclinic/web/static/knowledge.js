// A stretch of a document starts at a paragraph, which may be before the page that was asked for.
for (const form of document.querySelectorAll("form[data-to-page]")) {
  form.addEventListener("submit", () => (form.action = `${location.pathname}#page-${form.elements.page.valueAsNumber}`));
}
