// Return a number, with a time in seconds, or NaN for a status such as NM or DNF and for an empty cell.
function parseNumber(text) {
  if (!text.trim()) return NaN;
  const parts = text.replace(/h$|%$/, "").split(":");
  return parts.reduce((sum, part) => sum * 60 + Number(part), 0);
}

// A cell's `data-sort` is a number that replaces its text. Cells without a key are last in both directions.
function sortTable(table, columnIndex, isAscending) {
  const heading = table.tHead.rows[0].cells[columnIndex];
  const body = table.tBodies[0];
  const isNumeric = heading.matches(".n") || body.rows[0]?.cells[columnIndex].hasAttribute("data-sort");
  const compareKeys = isNumeric ? (left, right) => left - right : new Intl.Collator(undefined, { numeric: true }).compare;
  const direction = isAscending ? 1 : -1;
  table.originalRows ??= [...body.rows];
  const entries = table.originalRows.map((row) => {
    const cell = row.cells[columnIndex];
    const text = cell.getAttribute("data-sort") ?? getFirstLine(cell);
    const key = isNumeric ? parseNumber(text) : text;
    return { row, key, isMissing: Number.isNaN(key) || key === "" };
  });
  entries.sort((left, right) => {
    if (left.isMissing || right.isMissing) return left.isMissing - right.isMissing;
    return direction * compareKeys(left.key, right.key);
  });
  body.replaceChildren();
  for (const { row } of entries) body.append(row);
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", isAscending ? "ascending" : "descending");
}

function enableTableSorting(table, tableId) {
  const savedSort = state.sorts[tableId];
  for (const heading of table.tHead.rows[0].cells) {
    const columnKey = heading.dataset.keys.split(" ")[0];
    if (savedSort?.columnKey === columnKey) sortTable(table, heading.cellIndex, savedSort.isAscending);
    // Browsers omit a button element from the headings that they repeat in print.
    const button = createElement("span", {
      role: "button",
      tabIndex: 0,
      textContent: heading.textContent,
      focusId: `sort ${tableId} ${columnKey}`,
    });
    button.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      heading.click();
    });
    heading.replaceChildren(button);
    heading.addEventListener("click", () => {
      const currentOrder = heading.getAttribute("aria-sort");
      const isAscending = currentOrder ? currentOrder === "descending" : heading.dataset.best === "low";
      sortTable(table, heading.cellIndex, isAscending);
      saveState({ sorts: { ...state.sorts, [tableId]: { columnKey, isAscending } } });
    });
  }
}

// A table's id is its index within its group, so it does not change when another group is added.
function enableSorting() {
  const tableCountsByGroup = new Map();
  for (const table of queryAll("table")) {
    const groupName = getGroupName(table);
    const tableIndex = tableCountsByGroup.get(groupName) ?? 0;
    tableCountsByGroup.set(groupName, tableIndex + 1);
    enableTableSorting(table, `${tableIndex} ${groupName}`);
  }
}
