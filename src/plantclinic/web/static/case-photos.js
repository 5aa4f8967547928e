// The photos of a form: previews that can be removed, shrunk before they cost anyone's data.
const LONG_SIDE = 1280;
const QUALITY = 0.9;
const chosen = new WeakMap();
// One at a time: a phone has no room for several 48-megapixel pictures at once.
let shrinking = Promise.resolve();

/** An <img> applies the photo's orientation, and the canvas keeps none of its metadata. */
async function shrunk(file) {
  const image = new Image();
  try {
    await new Promise((onload, onerror) => Object.assign(image, { onload, onerror, src: URL.createObjectURL(file) }));
    const scale = Math.min(1, LONG_SIDE / Math.max(image.naturalWidth, image.naturalHeight));
    const canvas = document.createElement("canvas");
    canvas.width = Math.max(1, Math.round(image.naturalWidth * scale));
    canvas.height = Math.max(1, Math.round(image.naturalHeight * scale));
    const context = canvas.getContext("2d");
    Object.assign(context, { fillStyle: "#fff", imageSmoothingQuality: "high" });
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.drawImage(image, 0, 0, canvas.width, canvas.height);
    return await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", QUALITY));
  } catch {
    return null;
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function add(picker, file) {
  const list = picker.querySelector(".previews");
  const [item, waiting] = [element("li"), element("span", { className: "spinner" })];
  const remove = element("button", { type: "button", textContent: "×" });
  remove.setAttribute("aria-label", `${picker.dataset.remove}: ${file.name}`);
  remove.onclick = () => {
    URL.revokeObjectURL(item.querySelector("img")?.src);
    item.remove();
    list.hidden = !list.children.length;
    picker.querySelector("input[multiple]").focus();
  };
  item.append(waiting, remove);
  list.append(item);
  list.hidden = false;
  shrinking = shrinking.then(async () => {
    const small = await shrunk(file);
    const picture = small && element("img", { src: URL.createObjectURL(small), alt: file.name });
    waiting.replaceWith(picture ?? element("small", { textContent: picker.dataset.unseen }));
    // What this browser cannot decode, such as HEIC, goes as it is: the clinic may well read it.
    return small ?? file;
  });
  chosen.set(item, shrinking);
}

function take(input) {
  for (const file of input.files) add(input.closest(".picker"), file);
  input.value = "";
}

export function photosOf(form) {
  return Promise.all([...form.querySelectorAll(".picker li")].map((item) => chosen.get(item)));
}

for (const input of document.querySelectorAll(".picker input")) {
  input.addEventListener("change", () => take(input));
  take(input);
}

addEventListener("reset", ({ target }) => {
  for (const list of target.querySelectorAll(".picker .previews")) {
    list.replaceChildren();
    list.hidden = true;
  }
});
