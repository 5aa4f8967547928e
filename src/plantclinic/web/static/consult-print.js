import "./copying.js";

document.getElementById("print").addEventListener("click", () => print());
