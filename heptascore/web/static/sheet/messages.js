// The notices of the sheet, and the status bar.
import { createElement } from "../elements.js";
import { NAME_COLUMN } from "../new_sheet.js";
import { createChange, getValue, locateChange } from "./changes.js";
import { formatHeading } from "./grid.js";

const QUERY_KEY = "query";
const SHEET_LIST_OPTIONS = ["hand_timed", "by", "contest"];

// Show `notices`, each `{text, isError, actions: {label: callback}}`. Equal ones keep their elements, and so the focus.
function renderNotices(selector, notices) {
  const container = document.querySelector(selector);
  container.notices = notices;
  const signature = JSON.stringify(notices.map(({ text, actions = {} }) => [text, Object.keys(actions)]));
  if (container.dataset.signature === signature) return;
  container.dataset.signature = signature;
  const elements = notices.map(({ text, isError, actions = {} }, index) => {
    const buttons = Object.keys(actions).map((label) => {
      const onclick = () => container.notices[index].actions[label]();
      return createElement("button", { type: "button", className: "button", onclick }, label);
    });
    return createElement("div", { className: isError ? "notice error" : "notice" }, createElement("p", {}, text), ...buttons);
  });
  container.replaceChildren(...elements);
}

function convertSheetNotice(grid, { text, choices }, isError = false) {
  const applyChoice = ({ option, value }) => {
    const keys = ["sheets", grid.sheetId, "options", option];
    grid.editor.submit([createChange(grid.editor.meet, keys, SHEET_LIST_OPTIONS.includes(option) ? [value] : value)]);
  };
  return { text, isError, actions: Object.fromEntries(choices.map((choice) => [choice.label, () => applyChoice(choice)])) };
}

function convertCellNotice(grid, sheet, cell) {
  const actions = { "Go to the cell": () => grid.focusCell(cell.row_id, cell.column) };
  if (sheet.rows[cell.row_id]?.[QUERY_KEY]) {
    actions["Confirm the row"] = () => grid.editor.submit(grid.createRowEdit(grid.editor.meet, cell.row_id, { [QUERY_KEY]: "" }));
    actions["Remove the row"] = () => grid.removeRow(cell.row_id);
  }
  return { text: cell.text, isError: cell.isError, actions };
}

function createOmissionNotices(editor, meet) {
  const sheetNames = Object.values(meet.sheets).map((sheet) => sheet.name);
  const omittedNames = (meet.omitted_classes ?? []).filter((name) => !sheetNames.includes(name));
  if (!omittedNames.length) return [];
  const text = `These classes could not be read, and the results list them as left out: ${omittedNames.join(", ")}.`;
  return [{ text, actions: { "Stop listing them": () => editor.submit([createChange(editor.meet, ["omitted_classes"], null)]) } }];
}

// The status bar shows what needs an answer, the latest edit's cells first. The other notices are folded away.
export function renderSheetMessages(grid, meet, scores) {
  const sheet = meet.sheets[grid.sheetId];
  const editedCells = (grid.editor.latestAction?.edit ?? []).map(locateChange);
  const isEdited = (cell) => editedCells.some(({ rowId, column }) => rowId === cell.row_id && column === cell.column);
  const cells = [...(scores?.invalid_cells ?? []).map((cell) => ({ ...cell, isError: true })), ...(scores?.suspect_cells ?? [])];
  const cellNotices = cells.toSorted((first, second) => isEdited(second) - isEdited(first)).map((cell) => convertCellNotice(grid, sheet, cell));
  const notices = (scores?.notices ?? []).map((notice) => convertSheetNotice(grid, notice));
  const { questions = [], others = [] } = Object.groupBy(notices, ({ actions }) => (Object.keys(actions).length ? "questions" : "others"));
  renderNotices("#open-questions", [...cellNotices, ...questions, ...createOmissionNotices(grid.editor, meet)]);
  renderNotices("#notices", others);
  renderNotices("#sheet-error", scores?.error ? [convertSheetNotice(grid, scores.error, true)] : []);
  document.querySelector("#notice-details").hidden = !others.length;
  document.querySelector("#notice-details summary").textContent = `Notices on this class (${others.length})`;
  document.querySelector("#notes").textContent = scores?.notes.join(" ") ?? "";
  const hasRows = sheet && Object.keys(sheet.rows).length > 0;
  const stages = [...new Set(scores?.stages)].map((stage) => `${stage}.`).join(" ");
  document.querySelector("#stage").textContent = hasRows ? stages : "No athletes yet. Type or paste their names below.";
}

const quote = (text) => (text === null ? "nothing" : `“${text}”`);

// Return a notice of an undo, a redo or a removal. Any other edit is visible in the sheet.
function describeAction(editor) {
  const { name, edit } = editor.latestAction ?? {};
  if (!edit || !editor.state) return [];
  const [{ keys, old, new: value }] = edit;
  const { sheetId, column } = edit.length === 1 ? locateChange(edit[0]) : {};
  if (name === "edit") {
    const isRowOrClassRemoval = sheetId && !column && value === null;
    if (!isRowOrClassRemoval) return [];
    return [{ text: `Removed ${old[NAME_COLUMN] ?? old.name ?? "a row"}.`, actions: { "Put back": () => editor.undo() } }];
  }
  let text = name === "undo" ? "Undone." : "Redone.";
  if (column) {
    const athlete = getValue(editor.meet, [...keys.slice(0, -1), NAME_COLUMN]) ?? "No name";
    text += ` ${athlete}, ${formatHeading(column)}: from ${quote(old)} to ${quote(value)}.`;
  }
  return [{ text }];
}

function describeConflict(editor) {
  const meet = editor.state.meet;
  const cellChanges = editor.queue[0].filter((change) => locateChange(change).column && getValue(meet, change.keys) !== change.old);
  const sentences = cellChanges.map((change) => {
    const row = getValue(meet, change.keys.slice(0, -1));
    const heading = formatHeading(change.keys.at(-1));
    if (!row) return `You entered ${quote(change.new)} under ${heading}.`;
    return `${row[NAME_COLUMN] ?? "No name"}, ${heading}: it has ${quote(getValue(meet, change.keys))}, and you entered ${quote(change.new)}.`;
  });
  const actions = { "Keep the other window's": () => editor.discard() };
  if (editor.queue[0].every((change) => getValue(meet, change.keys.slice(0, -1)))) actions["Use mine"] = () => editor.overwrite();
  return { text: [editor.conflict, ...sentences].join(" "), isError: true, actions };
}

export function renderSaveStatus(editor, isTyping) {
  const unsavedCount = editor.queue.length;
  const problems = [];
  if (editor.conflict) problems.push(describeConflict(editor));
  if (editor.rejection) problems.push({ text: editor.rejection, isError: true });
  if (editor.failure) {
    const reassurance = unsavedCount ? " What you typed stays on this page, and is saved as soon as it can be." : "";
    problems.push({ text: editor.failure + reassurance, isError: true });
  }
  renderNotices("#save-problem", problems);
  renderNotices("#latest-action", describeAction(editor));

  let [state, text] = unsavedCount ? ["saving", "Saving…"] : ["saved", "All changes are saved"];
  if (isTyping) [state, text] = ["typing", "Press Enter to save this cell"];
  if (unsavedCount && (editor.conflict || editor.failure)) {
    [state, text] = ["failed", `Not saved: ${unsavedCount} ${unsavedCount === 1 ? "change" : "changes"}`];
  }
  const status = document.querySelector("#save-status");
  status.dataset.state = state;
  if (status.textContent !== text) status.textContent = text;
}
