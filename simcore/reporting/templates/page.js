// Rising, then falling, then as written. Cells such as "n/a" stay below the numbers.
function sortBy(heading, rows) {
  const sign = { ascending: -1, descending: 0 }[heading.getAttribute("aria-sort")] ?? 1;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  if (sign) heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const compare = (...pair) => {
    const [a, b] = pair.map((row) => row.cells[heading.cellIndex]);
    const [x, y] = [Number(a.dataset.value), Number(b.dataset.value)];
    return (
      Number(Number.isNaN(x)) - Number(Number.isNaN(y)) ||
      sign * (x - y || a.textContent.localeCompare(b.textContent, "en", { numeric: true }))
    );
  };
  heading.closest("table").tBodies[0].append(...(sign ? [...rows].sort(compare) : rows));
}

for (const table of document.querySelectorAll("table")) {
  const rows = [...table.tBodies[0].rows];
  for (const heading of rows.length > 1 ? table.tHead.rows[0].cells : []) {
    const button = Object.assign(document.createElement("button"), { title: "Sort by this column" });
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sortBy(heading, rows));
    heading.append(button);
  }
}

const { sections, values } = JSON.parse(document.getElementById("simcore").textContent).provenance;
for (const line of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".downloads"))) {
  const stored = sections[line.dataset.section][line.dataset.position];
  const resolved = {};
  for (const [rules, positions] of Object.entries(stored.resolved)) {
    resolved[rules] = Object.assign({}, ...positions.map((position) => values[position]));
  }
  const link = Object.assign(document.createElement("a"), {
    textContent: "Every setting (JSON)",
    download: line.querySelector(".csv").getAttribute("download").replace(/csv$/, "json"),
    href: URL.createObjectURL(
      new Blob([JSON.stringify({ ...stored, resolved }, null, 2)], { type: "application/json" }),
    ),
  });
  line.append(link);
}
