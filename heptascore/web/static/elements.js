export function createElement(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// Show `message` in a hidden alert, and move the focus to it, which scrolls it into view.
export function showError(element, message) {
  element.textContent = message;
  element.hidden = false;
  element.focus();
}
