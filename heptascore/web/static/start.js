import { showError } from "./elements.js";
import { postJson, sendPost, uploadFile } from "./http.js";
import { navigateAfter } from "./navigation.js";
import { createSheet, getSelectedContest, normalizeSpaces } from "./new_sheet.js";

const progress = document.querySelector("#progress");
const errorAlert = document.querySelector("#error");
const fileInput = document.querySelector("#file");
const pasteForm = document.querySelector("#paste-form");
const namesForm = document.querySelector("#names-form");

async function navigateWithProgress(progressText, sendRequest) {
  if (!progress.hidden) return;
  progress.textContent = progressText;
  progress.hidden = false;
  await navigateAfter(sendRequest, errorAlert);
  progress.hidden = true;
}

function importFile(file) {
  const maxBytes = Number(fileInput.dataset.maxBytes);
  if (file.size > maxBytes) {
    showError(errorAlert, `${file.name} is too large: the limit is ${maxBytes.toLocaleString("en")} bytes.`);
    return;
  }
  navigateWithProgress(`Reading ${file.name}…`, () => uploadFile(file.name, file));
}

function importOneFile(files) {
  if (files.length > 1) showError(errorAlert, "Drop one file at a time.");
  else if (files.length) importFile(files[0]);
}

document.querySelector("#choose-file").addEventListener("click", () => fileInput.click());
fileInput.addEventListener("change", () => {
  importOneFile(fileInput.files);
  fileInput.value = "";
});
addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("dragleave", () => document.body.classList.remove("dragging"));
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  document.body.classList.remove("dragging");
  importOneFile(event.dataTransfer.files);
});

// The clipboard's HTML separates cells that its plain text may join, so it is imported unless the text is edited.
let pastedTable = null;
addEventListener("paste", (event) => {
  const textArea = pasteForm.elements.text;
  if (event.target !== textArea && event.target.matches?.("input, textarea")) return;
  const html = event.clipboardData.getData("text/html");
  const text = event.clipboardData.getData("text/plain").replaceAll("\r\n", "\n");
  if (!text && !html) {
    importOneFile(event.clipboardData.files);
    return;
  }
  pastedTable = /<table[\s>]/i.test(html) ? { html, text: text || html } : null;
  if (event.target === textArea && text) return;
  event.preventDefault();
  textArea.value = text || html;
  textArea.focus();
});
pasteForm.addEventListener("submit", (event) => {
  event.preventDefault();
  const text = pasteForm.elements.text.value;
  // The byte-order mark overrides any encoding that the HTML declares.
  if (pastedTable?.text === text) importFile(new File([`\ufeff<!doctype html>${pastedTable.html}`], "Pasted results.html"));
  else importFile(new File([text], "Pasted results.txt"));
});

namesForm.addEventListener("submit", (event) => {
  event.preventDefault();
  const { title, contest: contestSelect, names } = namesForm.elements;
  const contest = getSelectedContest(contestSelect);
  const meet = { title: normalizeSpaces(title.value) || contest.title, sheet: createSheet("", contest, names.value) };
  navigateWithProgress("Creating the sheet…", () => postJson("/meets/from-names", meet));
});

for (const button of document.querySelectorAll("[data-sample]")) {
  const url = `/meets/from-sample?name=${button.dataset.sample}`;
  button.addEventListener("click", () => navigateWithProgress("Opening the sample…", () => sendPost(url)));
}
for (const button of document.querySelectorAll("[data-remove]")) {
  button.addEventListener("click", () => {
    if (!confirm(button.dataset.question)) return;
    navigateWithProgress("Removing the meet…", () => sendPost(`/meets/${button.dataset.remove}/remove`));
  });
}
