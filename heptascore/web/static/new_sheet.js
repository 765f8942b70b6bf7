export const NAME_COLUMN = "athlete";
const LIST_NUMBER = /^\d+[.)] /;

// An id starts with a letter, so that an object keeps its keys in order of insertion.
export const createId = (prefix) => prefix + crypto.randomUUID().slice(0, 8);
export const normalizeSpaces = (text) => text.trim().replace(/\s+/g, " ");

export function getSelectedContest(select) {
  const { value, dataset } = select.selectedOptions[0];
  return { name: value, title: dataset.title, codes: JSON.parse(dataset.codes), windCodes: JSON.parse(dataset.windCodes) };
}

// Return rows of cells from text in which tabs separate the columns, as a spreadsheet copies it.
export function splitClipboardText(text) {
  return text.replace(/\r?\n$/, "").split(/\r?\n/).map((line) => line.split("\t").map(normalizeSpaces));
}

// Return the row for one line of an entry list: a number is the bib, and the other cells are the name and the club.
function createRow(cells) {
  const isBib = (cell) => /^\d+$/.test(cell);
  const [name, ...others] = cells.filter((cell) => cell && !isBib(cell));
  const entries = [[NAME_COLUMN, name?.replace(LIST_NUMBER, "")], ["club", others.join(", ")], ["bib", cells.find(isBib)]];
  return Object.fromEntries(entries.filter(([, cell]) => cell));
}

export function createSheet(name, contest, entryList) {
  const rows = splitClipboardText(entryList).filter((cells) => cells.some(Boolean)).map(createRow);
  const detailColumns = ["club", "bib"].filter((column) => rows.some((row) => column in row));
  return {
    name: normalizeSpaces(name) || contest.title,
    options: { contest: [contest.name] },
    columns: [NAME_COLUMN, ...detailColumns, ...contest.codes],
    rows: Object.fromEntries(rows.map((row) => [createId("r"), row])),
  };
}
