// Sends a form marked data-upload with a bar for its progress. A refusal leaves the files chosen.
import { say, words } from "./toast.js";

function send(form, submitter) {
  const request = new XMLHttpRequest();
  const bar = Object.assign(document.createElement("progress"), { ariaLabel: words.working });
  request.open("POST", form.getAttribute("action") ?? location.href);
  request.responseType = "document";
  request.upload.onprogress = ({ loaded, total }) => total && (bar.value = loaded / total);
  request.onloadend = () => {
    bar.remove();
    submitter.disabled = false;
    if (request.status >= 200 && request.status < 300) return location.assign(request.responseURL);
    const refusal = request.response?.querySelector("main [role=alert]");
    say(refusal ? "" : words.unreachable);
    if (refusal) {
      form.prepend(refusal);
      refusal.scrollIntoView({ block: "center" });
    }
  };
  request.send(new FormData(form, submitter));
  form.querySelector("[role=alert]")?.remove();
  form.append(bar);
  submitter.disabled = true;
  say(form.dataset.working ?? words.working, { working: true });
}

for (const form of document.querySelectorAll("form[data-upload]")) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send(form, event.submitter ?? form.querySelector("button"));
  });
}
