// The page's address holds its whole state: #PLACE&library=…&set=…&search=…&only=findings. Every action changes the
// address, and `show` follows that, so Back, reload and a pasted link all take one path.
"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const words = (text) => text.split(/\s+/).filter(Boolean);
const form = document.getElementById("filters");
const statusLine = document.getElementById("status");
const dialog = document.querySelector("dialog");
const findings = all("article");
const filterNames = ["library", "set", "search", "only"];

function add(parent, tag, textContent = "", properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent, ...properties }));
}

// Addresses

const encode = (name) => encodeURIComponent(name.toWellFormed?.() ?? name).replace(/%2F|%40/g, decodeURIComponent);

function decode(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

// Its values are encoded, as the page's own names are.
function readAddress() {
  const address = { place: "", library: "", set: "", search: "", only: "" };
  for (const part of location.hash.slice(1).split("&").filter(Boolean)) {
    const name = filterNames.find((name) => part.startsWith(`${name}=`));
    address[name ?? "place"] = encode(decode(name ? part.slice(name.length + 1) : part));
  }
  return address;
}

function spell(address) {
  const filters = filterNames.filter((name) => address[name]).map((name) => `${name}=${address[name]}`);
  return `#${[address.place, ...filters].filter(Boolean).join("&")}`;
}

function go(changes, { replace = false } = {}) {
  const hash = spell({ ...readAddress(), ...changes });
  history[replace || hash === spell(readAddress()) ? "replaceState" : "pushState"](null, "", hash);
  show();
}

// Cells

const lines = document.getElementById("cases").content.textContent.split("\n");
const squares = all("[data-c]");

// grids.cpp writes these lines.
function cellsOf(square) {
  const pairs = (text) => words(text).map((pair) => pair.split(":").map(Number));
  return words(square.dataset.c)
    .filter((number) => lines[number])
    .map((number) => {
      const [stem, libraries, counts, total, causes, gaps, ...examples] = lines[number].split("\t");
      return { stem, libraries, counts, total, causes: pairs(causes), gaps: pairs(gaps), examples };
    });
}

function headsOf(square) {
  const table = square.closest("table");
  return [table, square.parentElement.cells[0], table.rows[0].cells[square.cellIndex]];
}

const placeOf = (square) => ["cell", ...headsOf(square).map((head) => head.dataset.name)].join("/");
const squareAt = (place) => place.startsWith("cell/") && squares.find((square) => placeOf(square) === place);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function totals(pairs) {
  const sums = new Map();
  for (const [number, count] of pairs) sums.set(number, (sums.get(number) ?? 0) + count);
  return [...sums].sort(([a], [b]) => a - b);
}

function describeCauses(body, square, cells) {
  if (square.dataset.why) add(body, "p", square.dataset.why, { className: "cause" });
  for (const [number, count] of totals(cells.flatMap((cell) => cell.causes))) {
    const line = add(body, "p", "", { className: "cause" });
    const finding = findings[number];
    if (!finding) {
      line.append(`${counted(count, "case")} of a finding that this page leaves to the bundle.`);
      continue;
    }
    const text = (selector) => finding.querySelector(selector).textContent;
    line.append(finding.querySelector(".badge").cloneNode(true), " ");
    add(line, "a", text("h3"), { href: `#${finding.id}` });
    add(line, "small", `${counted(count, "case")} here. At fault: ${text(".fault")}. ${text(".impact")}`);
  }
  if (square.matches(".ok")) add(body, "p", "Every case that applied gave the specified result.");
  for (const [number, count] of totals(cells.flatMap((cell) => cell.gaps))) {
    const row = document.querySelector(`[data-gap="${number}"]`);
    const reason = row ? `${row.cells[0].textContent}: ${row.cells[1].textContent}` : "see the bundle";
    add(body, "p", `${counted(count, "case")} did not apply. ${reason}`, { className: "note" });
  }
}

function listCases(body, cells) {
  const styles = { PASS: "ok", EXPECTED_REJECT: "ok", NOT_APPLICABLE: "na", LENIENT: "lenient" };
  const styleOf = (example) => styles[example.split(" ")[0]] ?? "fail";
  const weight = (example) => ["na", "ok", "lenient", "fail"].indexOf(styleOf(example));
  const worst = (cell) => Math.max(0, ...cell.examples.map(weight));
  for (const { stem, counts, total, examples } of cells.sort((a, b) => worst(b) - worst(a))) {
    const group = add(body, "details", "", { open: cells.length === 1 });
    add(add(group, "summary", `${stem} `), "small", counts);
    for (const example of examples.sort((a, b) => weight(b) - weight(a))) {
      const [, verdict, id] = example.match(/^(\S+) (.*)$/s);
      const line = add(group, "p");
      add(line, "span", verdict, { className: `badge ${styleOf(example)}` });
      add(line, "code", ` ${id.startsWith("/") ? stem : ""}${id}`);
    }
    const left = total - examples.length;
    if (left > 0) add(group, "p", `This page leaves ${counted(left, "more case")} to the bundle.`, { className: "note" });
  }
}

function openCell(square) {
  const body = dialog.lastElementChild;
  const [table, row, column] = headsOf(square);
  const joint = table.querySelector(".axes") ? " → " : ", ";
  const title = `${table.caption.firstChild.textContent.trim()}: ${row.textContent}${joint}${column.textContent}`;
  const cells = cellsOf(square);
  body.replaceChildren();
  add(body, "h2", title, { id: "cell-title" });
  describeCauses(body, square, cells);
  add(body, "h3", "Cases");
  listCases(body, cells);
  const advice = "For a case's steps, run pqtrial explain . 'ID' in the bundle's folder.";
  add(body, "p", cells.length ? advice : "This page lists none for this cell.", { className: "note" });
  if (dialog.open) return;
  // Closing the dialog gives the focus back to the cell.
  square.focus({ preventScroll: true });
  dialog.showModal();
}

// A table is one tab stop.
function setTabStop(table, square) {
  for (const other of all("[tabindex='0']", table)) other.tabIndex = -1;
  if (square) square.tabIndex = 0;
}

// Blank cells take the focus too, or a cell with only blank ones in its row and column would be out of reach.
function neighbour(square, key) {
  const across = all("td", square.parentElement);
  const down = all(`tr:not([hidden]) > [tabindex]:nth-child(${square.cellIndex + 1})`, square.closest("table"));
  const step = (line, by) => line[line.indexOf(square) + by] ?? square;
  return {
    ArrowLeft: step(across, -1),
    ArrowRight: step(across, 1),
    ArrowUp: step(down, -1),
    ArrowDown: step(down, 1),
    Home: across[0],
    End: across.at(-1),
  }[key];
}

// Filters

const optionsOf = (name) => [...form.elements[name].options];
const setNames = new Map(optionsOf("set").map((option) => [option.dataset.n, option.text]));
const searchTexts = new Map();

// Lists of sets are abridged on the page, so their full names are added. A row also has its table's caption.
function searchTextOf(item) {
  if (!searchTexts.has(item)) {
    const parts = words(item.dataset.s ?? "").map((number) => setNames.get(number));
    const table = item.closest("table.grid");
    parts.push(table?.dataset.name, table?.caption.textContent, table?.rows[0].textContent);
    const walker = document.createTreeWalker(item, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      if (!walker.currentNode.parentElement.matches("button, dt")) parts.push(walker.currentNode.data);
    }
    searchTexts.set(item, parts.join(" ").toLowerCase());
  }
  return searchTexts.get(item);
}

// Returns the items that match. The one that the address names stays on display whether it does or not.
function applyFilters(address, target) {
  const numberOf = (name) => address[name] && (optionsOf(name).find((o) => o.value === address[name])?.dataset.n ?? "-");
  const [library, set] = [numberOf("library"), numberOf("set")];
  const wanted = words(decode(address.search).toLowerCase());
  const fits = (list, number) => !number || list === undefined || words(list).includes(number);
  const matches = all(".f").filter((item) => {
    const isMatch =
      fits(item.dataset.i, library) &&
      fits(item.dataset.s, set) &&
      (!address.only || "bad" in item.dataset) &&
      wanted.every((word) => searchTextOf(item).includes(word));
    item.hidden = !isMatch && !item.contains(target);
    return isMatch;
  });
  const isEmptied = (part) => !!part.querySelector(".f") && !part.querySelector(".f:not([hidden])");
  for (const group of all(".g")) group.hidden = isEmptied(group);
  for (const note of all(".nothing")) note.hidden = !isEmptied(note.parentElement);
  for (const square of squares) {
    square.classList.toggle("dim", !!library && !cellsOf(square).some((cell) => fits(cell.libraries, library)));
  }
  for (const table of all("[role=grid]")) {
    if (!table.querySelector("tr:not([hidden]) > [tabindex='0']")) {
      setTabStop(table, table.querySelector("tr:not([hidden]) > [data-c]"));
    }
  }
  return matches;
}

function fillForm(address) {
  const { library, set, search, only } = form.elements;
  library.value = address.library;
  set.value = address.set;
  if (encode(search.value) !== address.search) search.value = decode(address.search);
  only.checked = !!address.only;
}

function statusOf(address, target, matches, isFiltered) {
  if (address.place && !target) return `This page has no ${decode(address.place)}.`;
  const unknown = ["library", "set"].find((name) => form.elements[name].selectedIndex < 0);
  if (unknown) return `This page has no ${unknown} ${decode(address[unknown])}.`;
  if (!isFiltered) return "";
  if (matches.length === 0) return "Nothing matches.";
  const found = matches.filter((item) => item.matches("article")).length;
  return `Matching: ${found} of ${counted(findings.length, "finding")}, and ${counted(matches.length - found, "other item")}.`;
}

function show() {
  const address = readAddress();
  const square = squareAt(address.place);
  const target = square || document.getElementById(address.place);
  const isFiltered = filterNames.some((name) => address[name]);
  fillForm(address);
  const matches = applyFilters(address, target);
  statusLine.firstChild.textContent = statusOf(address, target, matches, isFiltered);
  statusLine.hidden = !statusLine.firstChild.textContent;
  document.body.classList.toggle("filtered", isFiltered);
  for (const finding of findings) finding.classList.toggle("here", finding === target);
  if (target?.matches("article")) target.firstChild.open = true;
  if (address.search || address.place === "uncovered") for (const fold of all("details.g")) fold.open = true;
  if (square) openCell(square);
  else dialog.close();
  // The browser puts a visited entry of its history back where the reader left it.
  if (history.state) return;
  history.replaceState("visited", "");
  if (address.place && !target) statusLine.scrollIntoView({ block: "nearest" });
  target?.scrollIntoView({ block: square ? "nearest" : "start" });
  if (target?.matches("article")) target.querySelector("summary").focus({ preventScroll: true });
}

// Commands

async function copy(button) {
  const code = button.previousElementSibling;
  getSelection().selectAllChildren(code);
  let isCopied = true;
  try {
    await navigator.clipboard.writeText(code.textContent);
  } catch {
    // A page that came over plain HTTP has no navigator.clipboard.
    isCopied = document.execCommand("copy");
  }
  button.textContent = isCopied ? "Copied" : "Selected";
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

// Setting up

form.hidden = false;
for (const hint of all(".legend i")) hint.hidden = false;
for (const holder of all(".copyable")) add(holder, "button", "Copy", { type: "button" });
for (const table of all("table:has([data-c])")) table.setAttribute("role", "grid");
for (const square of all("[role=grid] [scope=row] ~ td")) square.tabIndex = -1;
for (const section of all("section:has(.f)")) {
  add(section, "p", "Nothing in this part matches.", { className: "nothing", hidden: true });
}

let isTyping = false;
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("focusout", () => (isTyping = false));
form.addEventListener("input", ({ target }) => {
  const isText = target.name === "search";
  const value = isText ? encode(target.value) : target.name === "only" && !target.checked ? "" : target.value;
  // One search is one step of Back, however many keys it takes.
  go({ place: "", [target.name]: value }, { replace: isText && isTyping });
  isTyping = isText;
});
dialog.addEventListener("close", () => {
  if (!dialog.open && squareAt(readAddress().place)) go({ place: "" });
});

const noFilters = Object.fromEntries(filterNames.map((name) => [name, ""]));
document.addEventListener("click", (event) => {
  const { target } = event;
  const link = target.closest("a[href^='#']");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    const { library } = link.dataset;
    go({ ...(library && { ...noFilters, library }), place: link.getAttribute("href").slice(1) });
  } else if (target.matches("[data-c]")) go({ place: placeOf(target) });
  else if (target.matches(".copyable button")) copy(target);
  else if (target.matches("#status button")) go({ ...noFilters, place: "" });
});
document.addEventListener("focusin", ({ target }) => {
  if (target.matches("[role=grid] td")) setTabStop(target.closest("table"), target);
});
document.addEventListener("keydown", (event) => {
  if (!event.target.matches("[role=grid] td") || event.altKey || event.ctrlKey || event.metaKey) return;
  const next = neighbour(event.target, event.key);
  if (next) next.focus();
  else if (event.key === "Enter" || event.key === " ") event.target.click();
  else return;
  event.preventDefault();
});
window.addEventListener("hashchange", () => {
  isTyping = false;
  show();
});

let unfolded = [];
window.addEventListener("beforeprint", () => {
  unfolded = all("details:not([open])");
  for (const details of unfolded) details.open = true;
});
window.addEventListener("afterprint", () => unfolded.forEach((details) => (details.open = false)));
show();
