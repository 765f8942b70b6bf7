import { createElement } from "../elements.js";
import { NAME_COLUMN, createId, normalizeSpaces } from "../new_sheet.js";
import { createChange, locateChange } from "./changes.js";

const TEXT_COLUMNS = [NAME_COLUMN, "country", "club", "age_group", "sex", "meet", "date", "born", "status"];
const OPTIONAL_NUMBER_COLUMN = /^(?:bib|age|total in file|.* wind)$/;

export const formatHeading = (column) => column[0].toUpperCase() + column.slice(1).replace("_", " ");
export const isDirty = (input) => input.value !== input.dataset.shownValue;

// Discard what was typed in `input`.
export function revertInput(input) {
  input.value = input.dataset.shownValue;
  input.select();
}

function getColumnClass(column) {
  if (column === NAME_COLUMN) return "name";
  return TEXT_COLUMNS.includes(column) ? "text" : "mark";
}

// The table of one class. It has an input for each cell, and ends with a blank row in which to add an athlete.
// Rows are updated in place, so that a refresh never disturbs the cell that is being typed in.
export class Grid {
  sheetId = null;
  columns = [];
  #blankRowId = createId("r");

  constructor(table, editor) {
    this.table = table;
    this.body = table.tBodies[0];
    this.editor = editor;
  }

  get rowIds() {
    return [...this.body.rows].map((row) => row.dataset.rowId);
  }

  findInput(rowId, column) {
    const row = [...this.body.rows].find((each) => each.dataset.rowId === rowId);
    return row?.querySelectorAll("input")[Math.max(this.columns.indexOf(column), 0)];
  }

  focusCell(rowId, column) {
    const input = this.findInput(rowId, column);
    input?.focus();
    input?.select();
  }

  // Move the focus to where typing is likely to go on: the first empty mark, or the first name of an empty sheet.
  focusNextEntry() {
    const inputs = [...this.body.querySelectorAll("tr:not(.blank, .stopped) .mark input")];
    const cells = inputs.toSorted((first, second) => first.parentNode.cellIndex - second.parentNode.cellIndex);
    const isEmptyMark = (input) => !input.value && !OPTIONAL_NUMBER_COLUMN.test(input.dataset.column);
    (this.body.rows.length > 1 ? cells.find(isEmptyMark) : this.body.querySelector("input"))?.focus();
  }

  // Submit what was typed in `input`. The old value is the one that the user saw, which another tab may have changed.
  commit(input) {
    this.editor.submit(this.#takeEdit(input));
  }

  // Return the edit that sets `cells`, by column, in one row. A row that the sheet lacks is added.
  createRowEdit(meet, rowId, cells) {
    const rowKeys = this.#getRowKeys(rowId);
    if (rowId in meet.sheets[this.sheetId].rows) {
      return Object.entries(cells).map(([column, text]) => createChange(meet, [...rowKeys, column], text || null));
    }
    const filledCells = Object.entries(cells).filter(([, text]) => text);
    return filledCells.length ? [createChange(meet, rowKeys, Object.fromEntries(filledCells))] : [];
  }

  removeRow(rowId) {
    this.editor.submit([createChange(this.editor.meet, this.#getRowKeys(rowId), null)]);
  }

  render(sheetId, sheet, scores) {
    const isSameLayout = sheetId === this.sheetId && String(sheet.columns) === String(this.columns);
    if (this.#blankRowId in sheet.rows) this.#blankRowId = createId("r");
    const rowIds = [...Object.keys(sheet.rows), this.#blankRowId];
    this.#removeRows((rowId) => !isSameLayout || !rowIds.includes(rowId));
    if (!isSameLayout) {
      this.sheetId = sheetId;
      this.columns = sheet.columns;
      this.table.tHead.replaceChildren(this.#createHeaderRow());
    }
    const cellStates = this.#collectCellStates(scores);
    rowIds.forEach((rowId, index) => {
      let row = this.body.rows[index];
      if (row?.dataset.rowId !== rowId) row = this.body.insertBefore(this.#createRow(rowId), row ?? null);
      this.#updateRow(row, index + 1, sheet.rows[rowId], scores?.rows[rowId], cellStates);
    });
    this.#removeRows((rowId, index) => index >= rowIds.length);
    this.table.classList.toggle("failing", Boolean(this.editor.failure || this.editor.conflict));
  }

  #getRowKeys(rowId) {
    return ["sheets", this.sheetId, "rows", rowId];
  }

  // Return the edit for what was typed in `input`, and mark that text as shown.
  #takeEdit(input) {
    const { column, shownValue } = input.dataset;
    const text = isDirty(input) ? normalizeSpaces(input.value) : shownValue;
    if (input.value !== text) input.value = text;
    input.dataset.shownValue = text;
    if (text === shownValue) return [];
    const { rowId } = input.closest("tr").dataset;
    const rowKeys = this.#getRowKeys(rowId);
    if (rowId === this.#blankRowId) return [{ keys: rowKeys, old: null, new: { [column]: text }, index: null }];
    return [{ keys: [...rowKeys, column], old: shownValue || null, new: text || null, index: null }];
  }

  // Text that is being typed in a removed row is still submitted, so that it is saved or its conflict is shown.
  #removeRows(isRemoved) {
    for (const row of [...this.body.rows].filter((each, index) => isRemoved(each.dataset.rowId, index))) {
      const edit = [...row.querySelectorAll("input")].flatMap((input) => this.#takeEdit(input));
      queueMicrotask(() => this.editor.submit(edit));
      row.remove();
    }
  }

  #createHeaderRow() {
    const createHeading = (className, text) => createElement("th", { scope: "col", className }, text);
    const removeHeading = createHeading("remove", "");
    removeHeading.ariaLabel = "Remove";
    return createElement(
      "tr",
      {},
      createHeading("row-number", "Row"),
      ...this.columns.map((column) => createHeading(getColumnClass(column), formatHeading(column))),
      removeHeading,
      createHeading("total", "Total"),
      createHeading("place", "Place"),
    );
  }

  #createRow(rowId) {
    const cells = this.columns.map((column) => {
      const input = createElement("input", { autocomplete: "off", spellcheck: false, enterKeyHint: "next" });
      Object.assign(input.dataset, { column, shownValue: "" });
      return createElement("td", { className: getColumnClass(column) }, input, createElement("small"));
    });
    const createFigureCell = (className) => createElement("td", { className }, createElement("span"), createElement("small"));
    const row = createElement(
      "tr",
      {},
      createElement("th", { scope: "row", className: "row-number" }),
      ...cells,
      createElement("td", { className: "remove" }, createElement("button", { type: "button", tabIndex: -1 }, "×")),
      createFigureCell("total"),
      createFigureCell("place"),
    );
    row.dataset.rowId = rowId;
    return row;
  }

  // Return `{className, text}` for each cell that is suspect, invalid or unsaved, by its row id and column.
  #collectCellStates(scores) {
    const states = new Map();
    for (const className of ["suspect", "invalid"]) {
      for (const cell of scores?.[`${className}_cells`] ?? []) {
        states.set(`${cell.row_id} ${cell.column}`, { className, text: cell.text });
      }
    }
    for (const change of this.editor.queue.flat()) {
      const { sheetId, rowId, column } = locateChange(change);
      if (sheetId !== this.sheetId || !rowId) continue;
      for (const each of column ? [column] : Object.keys(change.new ?? {})) {
        states.set(`${rowId} ${each}`, { className: "unsaved", text: "" });
      }
    }
    return states;
  }

  // `cells` is undefined for the blank row.
  #updateRow(row, rowNumber, cells, rowScores, cellStates) {
    const rowLabel = cells ? cells[NAME_COLUMN] || `row ${rowNumber}` : "new athlete";
    row.classList.toggle("blank", !cells);
    row.classList.toggle("stopped", rowScores?.status === "DNF");
    row.cells[0].textContent = cells ? rowNumber : "";
    for (const input of row.querySelectorAll("input")) {
      const { column } = input.dataset;
      const text = cells?.[column] ?? "";
      if (!isDirty(input) && input.dataset.shownValue !== text) showValue(input, text);
      const state = cellStates.get(`${row.dataset.rowId} ${column}`);
      input.ariaLabel = `${formatHeading(column)}, ${rowLabel}`;
      input.ariaInvalid = String(state?.className === "invalid");
      input.title = state?.text ?? "";
      input.placeholder = !cells && column === NAME_COLUMN ? "Type a name to add" : "";
      input.parentNode.className = `${getColumnClass(column)} ${state?.className ?? ""}`;
      input.nextSibling.textContent = state?.className === "unsaved" ? "" : (rowScores?.points[column] ?? "");
    }
    const removeButton = row.querySelector("button");
    removeButton.hidden = !cells;
    removeButton.ariaLabel = removeButton.title = `Remove ${rowLabel}`;
    setFigures(row.querySelector(".total"), rowScores?.total, rowScores?.total_with_uncounted);
    setFigures(row.querySelector(".place"), rowScores?.place, rowScores?.status);
  }
}

function showValue(input, text) {
  input.value = text;
  // An input drops any line break from its value.
  input.dataset.shownValue = input.value;
  if (input === document.activeElement) input.select();
}

function setFigures(cell, mainText = "", smallText = "") {
  cell.firstChild.textContent = mainText;
  cell.lastChild.textContent = smallText;
}
