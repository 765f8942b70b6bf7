const navigationBar = createElement("nav", { className: "screen" });
const hasNameColumn = document.querySelector("[data-keys~=athletes], [data-keys~=leader]") !== null;
const groupHeadings = collectGroupHeadings();

enableSorting();
enableSelection();
document.querySelector("header").append(navigationBar);
if (athletes.length > 1 || hasNameColumn) addSearchBox(navigationBar);
if (groupHeadings.size > 1) addGroupMenu(navigationBar, groupHeadings);
restoreViewState();
addEventListener("beforeunload", saveViewState);
