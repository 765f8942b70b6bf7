// An athlete's id is the row number in the source file, followed by the name of the group.
const getAthleteId = (element) => `${element.dataset.who} ${getGroupName(element)}`;

// Return the athletes that have a table row, by id. `label` is the name with its details and group.
function collectAthletes() {
  const athletesById = new Map();
  for (const nameCell of queryAll("tr[data-who] > th")) {
    const athleteId = getAthleteId(nameCell.parentNode);
    if (athletesById.has(athleteId)) continue;
    const details = queryAll("small", nameCell).map((detail) => detail.textContent);
    const label = [getFirstLine(nameCell), ...details, getGroupName(nameCell)].filter(Boolean).join(", ");
    athletesById.set(athleteId, { athleteId, label, name: `${getFirstLine(nameCell)} ${getGroupName(nameCell)}` });
  }
  return athletesById;
}

const athletesById = collectAthletes();
const athletes = [...athletesById.values()];
const explanationPanel = createElement("aside", { id: "explanation", hidden: true, ariaLive: "polite" });

// Highlight the athlete's elements, and return them. Without `athleteId`, clear the selection.
function selectAthlete(athleteId) {
  for (const element of queryAll(".selected")) element.classList.remove("selected");
  const sameRowElements = queryAll(`[data-who="${parseInt(athleteId)}"]`);
  const elements = sameRowElements.filter((element) => getAthleteId(element) === athleteId);
  for (const element of elements) element.classList.add("selected");
  const explanation = elements.find((element) => element.matches("template"));
  explanationPanel.hidden = !explanation;
  if (explanation) {
    const closeButton = createElement("button", { type: "button", textContent: "×", ariaLabel: "Close", focusId: "close" });
    closeButton.addEventListener("click", () => selectAthlete());
    explanationPanel.replaceChildren(closeButton, explanation.content.cloneNode(true));
  }
  saveState({ athlete: athletesById.get(athleteId) });
  return elements;
}

// After a reload, the athlete's row number or details may differ, and others may have the same name.
function restoreSelection(savedAthlete) {
  const sameName = athletes.filter(({ name }) => name === savedAthlete.name);
  const sameLabel = sameName.filter(({ label }) => label === savedAthlete.label);
  const candidates = sameLabel.length ? sameLabel : sameName;
  const athlete = candidates.find(({ athleteId }) => athleteId === savedAthlete.athleteId) ?? candidates[0];
  selectAthlete(athlete?.athleteId);
}

function enableSelection() {
  document.body.append(explanationPanel);
  // A click's own coordinates are rounded to whole pixels, which cannot separate overlapping dots.
  let pointerPosition;
  addEventListener("pointerup", ({ clientX, clientY }) => {
    pointerPosition = { x: clientX, y: clientY };
  });
  addEventListener("click", ({ target }) => {
    const svg = target.closest("svg");
    const element = svg && pointerPosition ? findNearestRegion(svg, pointerPosition) : target.closest("[data-who]");
    if (!element || getSelection().toString()) return;
    selectAthlete(element.classList.contains("selected") ? undefined : getAthleteId(element));
  });
  if (state.athlete) restoreSelection(state.athlete);
}
