const queryAll = (selector, root = document) => [...root.querySelectorAll(selector)];
const getFirstLine = (cell) => (cell.firstChild?.nodeType === Node.TEXT_NODE ? cell.firstChild.data : "");
const getGroupName = (element) => element.closest("[data-group]")?.dataset.group ?? "";

function createElement(tag, { focusId, ...properties } = {}) {
  const element = Object.assign(document.createElement(tag), properties);
  if (focusId) element.dataset.focusId = focusId;
  return element;
}
