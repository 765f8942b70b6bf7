import { createElement, showError } from "./elements.js";
import { requestJson, sendRequest } from "./http.js";

const POLL_INTERVAL_MS = 2000;
const view = document.querySelector("#view");
const connectionAlert = document.querySelector("#connection");
const downloadAlert = document.querySelector("#download-error");

// Reload the view when the meet is edited in another window, unless a field has the focus.
async function pollRevision() {
  try {
    const { revision } = await requestJson("revision");
    connectionAlert.hidden = true;
    const isTyping = document.hasFocus() && document.activeElement.matches("input");
    if (revision !== view.dataset.revision && !isTyping && !document.hidden) {
      location.reload();
      return;
    }
  } catch (error) {
    connectionAlert.textContent = `This view may be out of date. ${error.message}`;
    connectionAlert.hidden = false;
  }
  setTimeout(pollRevision, POLL_INTERVAL_MS);
}

// Fetch the file, so that an error is shown on this page and not in place of it.
async function downloadFile(event) {
  event.preventDefault();
  downloadAlert.hidden = true;
  try {
    const response = await sendRequest(`download?${new URLSearchParams(new FormData(event.target, event.submitter))}`);
    const url = URL.createObjectURL(await response.blob());
    createElement("a", { href: url, download: decodeURIComponent(response.headers.get("X-File-Name")) }).click();
    URL.revokeObjectURL(url);
  } catch (error) {
    showError(downloadAlert, error.message);
  }
}

function showFieldsOfTable(menu) {
  for (const field of menu.form.querySelectorAll("[data-for-tables]")) {
    field.hidden = !field.dataset.forTables.split(" ").includes(menu.value);
  }
}

for (const form of document.querySelectorAll("form[action=download]")) form.addEventListener("submit", downloadFile);
for (const button of document.querySelectorAll("[data-print]")) button.addEventListener("click", () => print());
for (const menu of document.querySelectorAll("select[name=table]")) {
  menu.addEventListener("change", () => showFieldsOfTable(menu));
  showFieldsOfTable(menu);
}
for (const form of document.querySelectorAll("[data-submit-on-change]")) {
  // A closed menu fires `change` for each arrow key, so a choice by keyboard waits for the button.
  let isPointerChange = false;
  form.addEventListener("pointerdown", () => (isPointerChange = true));
  form.addEventListener("keydown", () => (isPointerChange = false));
  form.addEventListener("change", () => isPointerChange && form.requestSubmit());
}
setTimeout(pollRevision, POLL_INTERVAL_MS);
