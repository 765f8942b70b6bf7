// The settings of a class and of the meet.
import { NAME_COLUMN, createId, createSheet, getSelectedContest, normalizeSpaces } from "../new_sheet.js";
import { createChange } from "./changes.js";

const RECORDED_TOTAL_COLUMN = "total in file";
const AGE_COLUMNS = ["age", "age_group", "born"];
const classDialog = document.querySelector("#class-dialog");
const meetDialog = document.querySelector("#meet-dialog");
const fields = classDialog.querySelector("form").elements;
const columnBoxes = [...fields.column];

const isWindColumn = (column) => column.endsWith(" wind");

// Resolve to the value of the button that closes `dialog`, or to "" for Cancel and Escape.
function showDialog(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

function fillClassForm(sheet, otherNames) {
  classDialog.querySelector("form").reset();
  classDialog.querySelector("h2").textContent = sheet ? "Class settings" : "Add a class";
  classDialog.querySelector(".new-class").hidden = Boolean(sheet);
  classDialog.querySelector("#remove-class").hidden = !sheet;
  const columns = sheet?.columns ?? ["club"];
  for (const box of columnBoxes) box.checked = columns.includes(box.value);
  const totalBox = columnBoxes.find((box) => box.value === RECORDED_TOTAL_COLUMN);
  totalBox.parentNode.hidden = !totalBox.checked;
  fields.wind.checked = columns.some(isWindColumn);
  fields.name.required = true;
  fields.name.value = sheet?.name ?? "";
  fields.name.setCustomValidity("");
  fields.name.oninput = () => {
    const isTaken = otherNames.includes(normalizeSpaces(fields.name.value).toLowerCase());
    fields.name.setCustomValidity(isTaken ? "Another class has this name." : "");
  };
  if (!sheet) return;
  fields.contest.value = sheet.options.contest?.[0] ?? fields.contest.value;
  fields.hand_timed.checked = Boolean(sheet.options.hand_timed?.some((races) => races !== "none"));
  fields.masters.checked = Boolean(sheet.options.masters);
  fields.date.value = sheet.options.date ?? "";
  fields.by.value = sheet.options.by?.[0] ?? "";
}

// An option at its default is omitted, as it is in the stored meet.
function readOptions(sheet, contest) {
  const options = { contest: [contest.name] };
  const handTimedRaces = sheet.options.contest?.[0] === contest.name && sheet.options.hand_timed?.filter((races) => races !== "none");
  if (fields.hand_timed.checked) options.hand_timed = handTimedRaces?.length ? handTimedRaces : ["all"];
  if (fields.masters.checked) options.masters = true;
  if (fields.date.value) options.date = fields.date.value;
  if (fields.by.value) options.by = [fields.by.value];
  return options;
}

// If the contest changes, an event that it lacks keeps its column as long as that has a mark.
function readColumns(sheet, contest) {
  const chosenColumns = columnBoxes.filter((box) => box.checked || box.value === fields.by.value).map((box) => box.value);
  if (fields.masters.checked && !AGE_COLUMNS.some((column) => chosenColumns.includes(column))) chosenColumns.push("age");
  const otherColumns = [NAME_COLUMN, ...columnBoxes.map((box) => box.value)];
  let eventColumns = sheet.columns.filter((column) => !otherColumns.includes(column));
  if (sheet.options.contest?.[0] !== contest.name) {
    eventColumns = [...contest.codes, ...eventColumns.filter((column) => Object.values(sheet.rows).some((row) => row[column]))];
  }
  eventColumns = eventColumns.flatMap((column) => (contest.windCodes.includes(column) ? [column, `${column} wind`] : [column]));
  return [
    ...new Set([
      NAME_COLUMN,
      ...chosenColumns.filter((column) => column !== RECORDED_TOTAL_COLUMN),
      ...eventColumns.filter((column) => fields.wind.checked || !isWindColumn(column)),
      ...chosenColumns.filter((column) => column === RECORDED_TOTAL_COLUMN),
    ]),
  ];
}

function readClassForm(existingSheet) {
  const contest = getSelectedContest(fields.contest);
  const sheet = structuredClone(existingSheet ?? createSheet(fields.name.value, contest, fields.names.value));
  if (!existingSheet) {
    for (const box of columnBoxes) box.checked ||= Object.values(sheet.rows).some((row) => box.value in row);
  }
  const columns = readColumns(sheet, contest);
  for (const column of sheet.columns.filter((each) => !columns.includes(each))) {
    for (const row of Object.values(sheet.rows)) delete row[column];
  }
  return { name: normalizeSpaces(fields.name.value), options: readOptions(sheet, contest), columns, rows: sheet.rows };
}

// Edit the class `sheetId`, or without one add a class. Resolve to the id of the class if it was saved.
export async function editClass(editor, sheetId = createId("s")) {
  const { [sheetId]: sheet, ...otherSheets } = editor.meet.sheets;
  fillClassForm(sheet, Object.values(otherSheets).map((each) => each.name.toLowerCase()));
  const action = await showDialog(classDialog);
  if (!action) return null;
  // Another tab may have entered marks while the dialog was open.
  const meet = editor.meet;
  editor.submit([createChange(meet, ["sheets", sheetId], action === "save" ? readClassForm(meet.sheets[sheetId]) : null)]);
  return action === "save" ? sheetId : null;
}

export async function editMeet(editor) {
  const { title, tie_break: tieBreak } = meetDialog.querySelector("form").elements;
  const meet = editor.meet;
  title.value = meet.title;
  tieBreak.checked = Boolean(meet.tie_break);
  if (!(await showDialog(meetDialog))) return;
  editor.submit([
    createChange(meet, ["title"], normalizeSpaces(title.value) || meet.title),
    createChange(meet, ["tie_break"], tieBreak.checked || null),
  ]);
}
