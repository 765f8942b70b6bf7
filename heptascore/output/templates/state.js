// The reader's sorting, search, selection, focus and scroll position are kept in the history entry, which survives a reload.
const state = { sorts: {}, ...history.state };
const saveState = (changes) => history.replaceState(Object.assign(state, changes), "");

// A focusable element has a `data-focus-id` that is the same in every version of the page.
function saveViewState() {
  saveState({ scrollY, focusId: document.activeElement?.dataset.focusId });
}

function restoreViewState() {
  const focusedElement = queryAll("[data-focus-id]").find((element) => element.dataset.focusId === state.focusId);
  focusedElement?.focus({ preventScroll: true });
  if (state.scrollY === undefined) return;
  // Automatic scroll restoration would follow whichever row was at the top.
  history.scrollRestoration = "manual";
  scrollTo(0, state.scrollY);
}
