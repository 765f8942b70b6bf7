import { createElement } from "../elements.js";
import { NAME_COLUMN } from "../new_sheet.js";
import { locateChange } from "./changes.js";
import { editClass, editMeet } from "./dialogs.js";
import { MeetEditor } from "./editor.js";
import { Grid, isDirty, revertInput } from "./grid.js";
import { enableGridInput } from "./grid_input.js";
import { renderSaveStatus, renderSheetMessages } from "./messages.js";

const editor = new MeetEditor();
const grid = new Grid(document.querySelector("#grid"), editor);
const tabList = document.querySelector("#class-tabs");
const viewLinks = document.querySelectorAll(".app-bar nav a");
const undoButton = document.querySelector("#undo");
const redoButton = document.querySelector("#redo");
let selectedSheetId = null;
let renderedSignature = "";
let lastGridControl = null;

// The URL's `group` is the name of a class, or of one part of a split class, such as "Masters, W40".
function findRequestedSheet(sheets) {
  const groupName = new URLSearchParams(location.search).get("group") ?? "";
  const sheetIds = Object.keys(sheets);
  const exactId = sheetIds.find((id) => sheets[id].name === groupName);
  return exactId ?? sheetIds.find((id) => groupName.startsWith(`${sheets[id].name}, `)) ?? sheetIds[0];
}

function renderTabs(sheets) {
  const hadFocus = tabList.contains(document.activeElement);
  const tabs = Object.entries(sheets).map(([sheetId, sheet]) => {
    const scores = editor.state.scores[sheetId];
    const hasErrors = Boolean(scores?.error || scores?.invalid_cells.length);
    const isSelected = sheetId === selectedSheetId;
    const properties = { role: "tab", ariaSelected: String(isSelected), tabIndex: isSelected ? 0 : -1, value: sheetId };
    return createElement("button", properties, hasErrors ? `${sheet.name} (has errors)` : sheet.name);
  });
  // Replacing a tab between the press and the release of a click would lose the click.
  if (tabs.map((tab) => tab.outerHTML).join("") === tabList.innerHTML) return;
  tabList.replaceChildren(...tabs);
  if (hadFocus) tabList.querySelector("[aria-selected=true]")?.focus();
}

function updateUrls(sheets) {
  const search = Object.keys(sheets).length > 1 ? `?${new URLSearchParams({ group: sheets[selectedSheetId].name })}` : "";
  for (const link of viewLinks) link.search = search;
  if (location.search !== search) history.replaceState(null, "", location.pathname + search);
}

const isTyping = () => document.activeElement.matches("#grid input") && isDirty(document.activeElement);
const renderStatus = () => renderSaveStatus(editor, isTyping());

function render() {
  renderStatus();
  const signature = JSON.stringify([editor.state?.revision, editor.queue, editor.failure, editor.conflict, selectedSheetId]);
  if (!editor.state || signature === renderedSignature) return;
  const isFirstRender = !renderedSignature;
  renderedSignature = signature;
  const meet = editor.meet;
  const { title, sheets } = meet;
  if (!(selectedSheetId in sheets)) selectedSheetId = findRequestedSheet(sheets);
  const sheet = sheets[selectedSheetId];
  const scores = editor.state.scores[selectedSheetId];
  document.title = title;
  document.querySelector("h1").textContent = title;
  document.querySelector("#no-classes").hidden = Boolean(sheet);
  for (const element of document.querySelectorAll("#class-panel, #edit-class, #add-athlete")) element.hidden = !sheet;
  undoButton.ariaDisabled = String(!editor.canUndo);
  redoButton.ariaDisabled = String(!editor.canRedo);
  renderTabs(sheets);
  updateUrls(sheets);
  if (sheet) grid.render(selectedSheetId, sheet, scores);
  renderSheetMessages(grid, meet, scores);
  if (isFirstRender && document.activeElement === document.body) grid.focusNextEntry();
}

function selectSheet(sheetId) {
  selectedSheetId = sheetId ?? selectedSheetId;
  render();
}

// Show the class and the cell that an undo or a redo has changed.
function revealEdit(edit) {
  const { sheetId, rowId, column } = edit ? locateChange(edit.at(-1)) : {};
  if (!sheetId) return;
  selectSheet(sheetId);
  grid.focusCell(rowId, column);
}

function handleShortcut(event) {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || event.target.closest("dialog")) return;
  event.preventDefault();
  if (isTyping()) {
    revertInput(event.target);
  } else {
    revealEdit(key === "y" || event.shiftKey ? editor.redo() : editor.undo());
  }
}

function commitFocusedCell() {
  if (document.activeElement.matches("#grid input")) grid.commit(document.activeElement);
}

// A link waits for the save in progress, so that the next view has the latest mark.
function followLinkWhenSaved(event) {
  const link = event.target.closest("a[href]");
  if (!link || !editor.queue.length || editor.failure || editor.conflict || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  editor.addEventListener("change", function followLink() {
    if (editor.queue.length && !editor.failure && !editor.conflict) return;
    editor.removeEventListener("change", followLink);
    if (!editor.queue.length) location.assign(link.href);
  });
}

const addClickListener = (selector, listener) => document.querySelector(selector).addEventListener("click", listener);

function returnToGrid() {
  const control = lastGridControl?.isConnected ? lastGridControl : grid.body.querySelector("input");
  control?.focus();
  control?.select?.();
}

async function addClass() {
  const sheetId = await editClass(editor);
  selectSheet(sheetId);
  if (sheetId) grid.focusNextEntry();
}

enableGridInput(grid, {
  leaveGrid: () => (document.querySelector("#status-bar [role] button") ?? document.querySelector("#add-athlete")).focus(),
  reportError: (message) => {
    editor.rejection = message;
    render();
  },
});
addClickListener("#class-tabs", ({ target }) => selectSheet(target.value));
addClickListener("#add-athlete", () => grid.focusCell(grid.rowIds.at(-1), NAME_COLUMN));
addClickListener("#undo", () => revealEdit(editor.undo()));
addClickListener("#redo", () => revealEdit(editor.redo()));
addClickListener("#add-class", addClass);
addClickListener("#edit-class", () => editClass(editor, selectedSheetId));
addClickListener("#edit-meet", () => editMeet(editor));
tabList.addEventListener("keydown", ({ key, target }) => {
  const neighbour = { ArrowLeft: target.previousSibling, ArrowRight: target.nextSibling }[key];
  if (neighbour) selectSheet(neighbour.value);
});
addEventListener("keydown", handleShortcut);
addEventListener("keydown", ({ key, target }) => key === "Escape" && !target.closest("#grid, dialog") && returnToGrid());
// A button of the status bar is gone once its question is answered.
addClickListener("#status-bar", ({ target }) => {
  if (target.matches("button") && !grid.body.contains(document.activeElement)) returnToGrid();
});
grid.body.addEventListener("focusin", ({ target }) => (lastGridControl = target));
for (const eventType of ["input", "keyup", "focusin"]) addEventListener(eventType, renderStatus);
// A message in the status bar makes the sheet shorter, which must not hide the cell that has the focus.
new ResizeObserver(() => {
  if (grid.body.contains(document.activeElement)) document.activeElement.scrollIntoView({ block: "nearest" });
}).observe(document.querySelector("#grid-scroller"));
addEventListener("click", followLinkWhenSaved);
addEventListener("focus", () => editor.sync());
document.addEventListener("visibilitychange", () => document.hidden && commitFocusedCell());
addEventListener("beforeunload", (event) => {
  commitFocusedCell();
  if (editor.queue.length) event.preventDefault();
});
editor.addEventListener("change", render);
editor.sync();
