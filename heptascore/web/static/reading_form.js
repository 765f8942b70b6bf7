import { postJson, sendPost, uploadFile } from "./http.js";
import { navigateAfter } from "./navigation.js";

const LIST_OPTIONS = ["contest", "hand_timed", "group_hand_timed", "by", "where", "map", "names"];
const BOOLEAN_OPTIONS = ["masters", "skip_invalid"];
const form = document.querySelector("#reading-form");
const errorAlert = form.querySelector("[data-error]");

// Return the choices in effect, then those of the controls, then that of the button that was pressed.
function collectOptions(submitter) {
  const entries = [...new FormData(form)];
  if (submitter?.name) entries.push([submitter.name, submitter.value]);
  const options = {};
  for (const [name, value] of entries.filter(([, value]) => value)) {
    if (LIST_OPTIONS.includes(name)) options[name] = [...new Set(options[name]).add(value)];
    else options[name] = BOOLEAN_OPTIONS.includes(name) ? true : value;
  }
  // A menu replaces the earlier choice, whereas a button adds to it.
  for (const menu of form.querySelectorAll("select:is([name=contest], [name=hand_timed])")) {
    if (menu.value) options[menu.name] = [menu.value];
  }
  if (form.querySelector("#no-header")?.checked) {
    const menus = [...form.querySelectorAll("[data-column]")];
    options.names = [menus.map((menu) => menu.value.split("=")[1] ?? "ignore").join(",")];
    delete options.map;
  }
  return options;
}

// The corrected text becomes a new meet, which takes the place of this unreadable one.
async function importCorrectedText() {
  const { value, dataset } = form.querySelector("#corrected-text");
  const response = await uploadFile(dataset.fileName, value);
  await sendPost("remove");
  return response;
}

// Enter in a field would otherwise press the first suggestion.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input")) return;
  event.preventDefault();
  form.requestSubmit();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  navigateAfter(() => postJson("reading", collectOptions(event.submitter)), errorAlert);
});
form.querySelector("#read-corrected-text")?.addEventListener("click", () => navigateAfter(importCorrectedText, errorAlert));
