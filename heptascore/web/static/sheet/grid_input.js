// The keyboard, the pointer and the clipboard in a `Grid`.
import { createId, splitClipboardText } from "../new_sheet.js";
import { formatHeading, isDirty, revertInput } from "./grid.js";

const getControls = (row) => [...row.querySelectorAll("input, button:not([hidden])")];

const PAGE_ROW_COUNT = 10;
// Each move is an offset in rows and columns.
const CONTROL_KEY_MOVES = {
  ArrowUp: [-Infinity, 0],
  ArrowDown: [Infinity, 0],
  ArrowLeft: [0, -Infinity],
  ArrowRight: [0, Infinity],
  Home: [-Infinity, -Infinity],
  End: [Infinity, Infinity],
};

// Return the move that a key makes, or null if the key keeps its usual effect.
function getMove(event) {
  const { key, target } = event;
  const isInput = target.matches("input");
  if (event.altKey || event.isComposing) return null;
  if (key === "Enter") return isInput ? [event.shiftKey ? -1 : 1, 0] : null;
  if (event.shiftKey) return null;
  if (event.ctrlKey || event.metaKey) return CONTROL_KEY_MOVES[key] ?? null;
  // The left and right keys move the caret until it is at the end of the text, unless all of that is selected.
  const moves = {
    ArrowUp: [-1, 0],
    ArrowDown: [1, 0],
    PageUp: [-PAGE_ROW_COUNT, 0],
    PageDown: [PAGE_ROW_COUNT, 0],
    ArrowLeft: !isInput || isSelected(target) || target.selectionEnd === 0 ? [0, -1] : null,
    ArrowRight: !isInput || isSelected(target) || target.selectionStart === target.value.length ? [0, 1] : null,
  };
  return moves[key] ?? null;
}

const isSelected = (input) => input.selectionStart === 0 && input.selectionEnd === input.value.length;

function focusControl(grid, rowIndex, columnIndex) {
  const rows = grid.body.rows;
  const controls = getControls(rows[Math.max(Math.min(rowIndex, rows.length - 1), 0)]);
  const control = controls[Math.max(Math.min(columnIndex, controls.length - 1), 0)];
  control.focus();
  control.select?.();
}

function handleKey(grid, event, leaveGrid) {
  const control = event.target;
  const row = control.closest("tr");
  const isInput = control.matches("input");
  if (event.key === "Escape" && isInput && isDirty(control)) {
    revertInput(control);
  } else if (event.key === "Escape") {
    leaveGrid();
  } else if (event.key === "F2" && isInput) {
    control.setSelectionRange(control.value.length, control.value.length);
  }
  const move = getMove(event);
  if (!move) return;
  event.preventDefault();
  if (isInput) grid.commit(control);
  const [rowOffset, columnOffset] = move;
  const rowIndex = row.sectionRowIndex + rowOffset;
  const columnIndex = getControls(row).indexOf(control) + columnOffset;
  const lastColumnIndex = grid.columns.length - 1;
  const isPastLastAthlete = rowIndex >= grid.body.rows.length - 1;
  if (event.key === "Enter" && isPastLastAthlete && control.parentNode.matches(".mark")) {
    // After the last athlete's mark comes the next event, and not a new athlete.
    if (columnIndex < lastColumnIndex) focusControl(grid, 0, columnIndex + 1);
    else control.select();
  } else {
    focusControl(grid, rowIndex, columnOffset === Infinity ? lastColumnIndex : columnIndex);
  }
}

// Fill the cells below and to the right of `input` as one edit, adding rows where the sheet has too few.
function pasteCells(grid, input, lines, reportError) {
  const columns = grid.columns.slice(grid.columns.indexOf(input.dataset.column));
  if (lines.some((cells) => cells.slice(columns.length).some(Boolean))) {
    reportError(`Nothing was pasted: the clipboard has more than the ${columns.length} columns from this cell onwards.`);
    return;
  }
  const hasHeadings = lines[0][0].toLowerCase() === formatHeading(columns[0]).toLowerCase();
  input.value = input.dataset.shownValue;
  const rowIds = grid.rowIds.slice(input.closest("tr").sectionRowIndex);
  const meet = grid.editor.meet;
  const edit = lines.slice(hasHeadings ? 1 : 0).flatMap((cells, index) => {
    const entries = cells.slice(0, columns.length).map((text, columnIndex) => [columns[columnIndex], text]);
    return grid.createRowEdit(meet, rowIds[index] ?? createId("r"), Object.fromEntries(entries));
  });
  grid.editor.submit(edit);
}

export function enableGridInput(grid, { leaveGrid, reportError }) {
  const { body } = grid;
  body.addEventListener("keydown", (event) => handleKey(grid, event, leaveGrid));
  body.addEventListener("focusout", ({ target }) => {
    // The window may have lost the focus in the middle of a mark.
    if (target.matches("input") && target !== document.activeElement) grid.commit(target);
  });
  // As in a spreadsheet, the first click selects a cell, and the second places the caret in it.
  body.addEventListener("mousedown", (event) => {
    if (!event.target.matches("input") || event.target === document.activeElement) return;
    event.preventDefault();
    event.target.focus();
    event.target.select();
  });
  body.addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    const row = target.closest("tr");
    const nextRow = row.nextSibling;
    grid.removeRow(row.dataset.rowId);
    getControls(nextRow).at(-1).focus({ preventScroll: true });
  });
  body.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text/plain");
    if (!event.target.matches("input") || !/[\t\n]/.test(text)) return;
    event.preventDefault();
    pasteCells(grid, event.target, splitClipboardText(text), reportError);
  });
}
