// Return a description of each layout fault: sideways scrolling, a broken word, or text that overlaps or leaves its cell.
() => {
  const faults = [];
  const { scrollWidth, clientWidth } = document.documentElement;
  if (scrollWidth > clientWidth) faults.push(`page is ${scrollWidth} px wide`);
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.parentElement.closest("svg, script, select")) continue;
    const box = node.parentElement.closest("th, td, li, body").getBoundingClientRect();
    for (const match of node.data.matchAll(/[\p{L}\d]+([.:]\d+)*/gu)) {
      range.setStart(node, match.index);
      range.setEnd(node, match.index + match[0].length);
      const rectangles = [...range.getClientRects()];
      if (new Set(rectangles.map(({ top }) => top)).size > 1) faults.push(`broken: ${match[0]}`);
      if (rectangles.some(({ left, right }) => left < box.left - 1 || right > box.right + 1)) {
        faults.push(`overflows: ${match[0]}`);
      }
    }
  }
  for (const table of document.querySelectorAll("table")) {
    const headings = table.tHead.rows[0].cells;
    for (const cell of table.querySelectorAll("td:not(.lead)")) {
      const offset = cell.getBoundingClientRect().right - headings[cell.cellIndex].getBoundingClientRect().right;
      if (Math.abs(offset) > 3) faults.push(`misaligned: ${headings[cell.cellIndex].textContent}`);
    }
  }
  return [...new Set(faults)];
}
