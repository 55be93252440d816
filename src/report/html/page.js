"use strict";
const all = (selector) => [...document.querySelectorAll(selector)];
const filters = document.getElementById("filters");
const dialog = document.querySelector("dialog");
const lines = document.getElementById("cases").content.textContent.split("\n");
const numbers = (text) => text.trim().split(" ");
const cellsOf = (square) =>
  numbers(square.dataset.c)
    .filter((number) => lines[number])
    .map((number) => lines[number].split("\t"));

function add(parent, tag, text, className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

function openCases(square) {
  const body = dialog.lastElementChild;
  const styles = { PASS: "ok", EXPECTED_REJECT: "ok", NOT_APPLICABLE: "na", LENIENT: "lenient" };
  const styleOf = (example) => styles[example.split(" ")[0]] ?? "fail";
  const weight = (example) => ["na", "ok", "lenient", "fail"].indexOf(styleOf(example));
  const worst = (cell) => Math.max(0, ...cell.slice(4).map(weight));
  body.replaceChildren();
  for (const [stem, , counts, total, ...examples] of cellsOf(square).sort((a, b) => worst(b) - worst(a))) {
    add(body, "h3", stem);
    add(body, "p", counts);
    for (const example of examples.sort((a, b) => weight(b) - weight(a))) {
      const [, verdict, id] = example.match(/^(\S+) (.*)$/s);
      const line = add(body, "p", "");
      add(line, "span", verdict, `badge ${styleOf(example)}`);
      add(line, "code", ` ${id.startsWith("/") ? stem : ""}${id}`);
    }
    if (total > examples.length) add(body, "p", `${total - examples.length} more are left to the bundle.`, "note");
  }
  if (!body.hasChildNodes()) add(body, "p", "These cases are left to the bundle.");
  add(body, "p", "For a case's steps, run pqtrial explain . 'ID' in the bundle's folder.", "note");
  dialog.showModal();
}

function applyFilters() {
  const { impl, set, text, bad } = filters.elements;
  const words = text.value.toLowerCase();
  const fits = (list, wanted) => !wanted || list === undefined || numbers(list).includes(wanted);
  for (const item of all(".f")) {
    item.hidden =
      !fits(item.dataset.i, impl.value) ||
      !fits(item.dataset.s, set.value) ||
      (bad.checked && !("bad" in item.dataset)) ||
      !item.textContent.toLowerCase().includes(words);
  }
  for (const square of all("[data-c]")) {
    square.classList.toggle("dim", !!impl.value && !cellsOf(square).some((cell) => fits(cell[1], impl.value)));
  }
  const filtered = !!(impl.value || set.value || words || bad.checked);
  document.body.classList.toggle("filtered", filtered);
  document.getElementById("filtered").hidden = !filtered;
}

filters.hidden = false;
filters.addEventListener("input", applyFilters);
filters.addEventListener("submit", (event) => event.preventDefault());
for (const square of all("[data-c]")) square.tabIndex = 0;
document.addEventListener("click", ({ target }) => target.dataset.c && openCases(target));
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.dataset.c) return;
  event.preventDefault();
  openCases(event.target);
});
window.addEventListener("beforeprint", () => all("details").forEach((details) => (details.open = true)));
