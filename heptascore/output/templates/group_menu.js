// Return the first heading of each group, by its name: that of its section, or else its table's caption.
function collectGroupHeadings() {
  const headingsByGroup = new Map();
  for (const table of queryAll("table[data-group]")) {
    const heading = table.caption ?? table.closest("section").querySelector("h2");
    if (!headingsByGroup.has(table.dataset.group)) headingsByGroup.set(table.dataset.group, heading);
  }
  return headingsByGroup;
}

function addGroupMenu(parent, headingsByGroup) {
  const menu = createElement("select", { ariaLabel: "Go to a competition", focusId: "menu" });
  menu.append(new Option("Go to a competition", ""));
  for (const [groupName, heading] of headingsByGroup) {
    menu.append(new Option(groupName, groupName, false, groupName === state.menuValue));
    heading.tabIndex = -1;
    heading.dataset.focusId = `heading ${groupName}`;
  }

  function goToSelectedGroup() {
    const heading = headingsByGroup.get(menu.value);
    heading?.focus({ preventScroll: true });
    heading?.scrollIntoView();
    menu.value = "";
    saveState({ menuValue: "" });
  }

  // A closed menu fires `change` for each arrow key or letter. Such a change waits for Enter.
  let isKeyboardChange = false;
  menu.addEventListener("keydown", (event) => {
    const opensMenu = event.key === "Enter" || event.key === " " || event.altKey;
    isKeyboardChange = !opensMenu;
    if (event.key !== "Enter" || !menu.value) return;
    event.preventDefault();
    goToSelectedGroup();
  });
  for (const eventType of ["keyup", "pointerdown", "blur"]) {
    menu.addEventListener(eventType, () => {
      isKeyboardChange = false;
    });
  }
  menu.addEventListener("change", () => {
    if (isKeyboardChange) saveState({ menuValue: menu.value });
    else goToSelectedGroup();
  });
  parent.append(menu);
}
