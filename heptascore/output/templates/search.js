const MAX_LISTED_MATCHES = 8;
const MAX_EXCERPT_WORD_COUNT = 10;
// Letters that Unicode normalization does not reduce to ASCII.
const ASCII_REPLACEMENTS = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", þ: "th", æ: "ae", œ: "oe", ß: "ss" };
// The elements, other than an athlete's row, that can contain a name.
const TEXT_BLOCK_SELECTOR = "header > p, main :is(p, li, caption, td:not(.n), tr:not([data-who]) > [scope=row], template, text)";

// Return `text` in lower case, without accents or punctuation.
function normalizeText(text) {
  const unaccented = text.normalize("NFKD").replace(/[\p{M}\p{P}ʼ`]/gu, "").toLowerCase();
  return unaccented.replace(/[^ -~]/g, (character) => ASCII_REPLACEMENTS[character] ?? character);
}

const splitQuery = (query) => query.split(/[\s,.\p{Pd}]+/u).map(normalizeText).filter(Boolean);

function filterEntries(entries, words) {
  return entries.filter((entry) => {
    entry.searchText ??= normalizeText(entry.label);
    return words.every((word) => entry.searchText.includes(word));
  });
}

function collectTextBlocks() {
  return queryAll(TEXT_BLOCK_SELECTOR).map((element) => ({
    element,
    label: (element.content?.firstElementChild ?? element).textContent,
    athleteId: element.dataset.who && getAthleteId(element),
  }));
}

// Return the part of `text` around the first occurrence of `word`.
function formatExcerpt(text, word) {
  const textWords = text.trim().split(/\s+/);
  if (textWords.length <= MAX_EXCERPT_WORD_COUNT) return text;
  const start = Math.max(textWords.findIndex((textWord) => normalizeText(textWord).includes(word)) - 2, 0);
  const end = start + MAX_EXCERPT_WORD_COUNT;
  return `${start ? "…" : ""}${textWords.slice(start, end).join(" ")}${end < textWords.length ? "…" : ""}`;
}

// Highlight an athlete or a text block, and return the element to scroll to. Without `match`, clear the selection.
function selectMatch(match) {
  const athleteElements = selectAthlete(match?.athleteId);
  if (match?.athleteId) return athleteElements.find((element) => !element.matches("template"));
  match?.element.classList.add("selected");
  return match?.element;
}

function addSearchBox(parent) {
  const input = createElement("input", {
    type: "search",
    placeholder: "Find an athlete",
    ariaLabel: "Find an athlete",
    value: state.query ?? "",
    focusId: "search",
  });
  const matchList = createElement("div", { id: "matches" });
  let textBlocks;

  // Return the matching athletes or, if there are none, the matching text blocks.
  function findMatches(words) {
    if (!words.length) return [];
    const matchingAthletes = filterEntries(athletes, words);
    if (matchingAthletes.length) return matchingAthletes;
    textBlocks ??= collectTextBlocks();
    return filterEntries(textBlocks, words);
  }

  function scrollToMatch(match) {
    matchList.replaceChildren();
    input.value = "";
    state.query = "";
    selectMatch(match)?.scrollIntoView({ block: "center" });
  }

  function listMatches() {
    const words = splitQuery(input.value);
    const matches = findMatches(words);
    const buttons = matches.slice(0, MAX_LISTED_MATCHES).map((match) =>
      createElement("button", {
        type: "button",
        textContent: match.element ? formatExcerpt(match.label, words[0]) : match.label,
        onclick: () => scrollToMatch(match),
        focusId: `match ${match.label}`,
      }));
    matchList.replaceChildren(...buttons);
    if (matches.length > MAX_LISTED_MATCHES) matchList.append(`And ${matches.length - MAX_LISTED_MATCHES} more.`);
    if (words.length && !matches.length) matchList.append("Nobody on this page has that name.");
    return matches;
  }

  input.addEventListener("input", () => {
    const matches = listMatches();
    state.query = input.value;
    selectMatch(matches.length === 1 ? matches[0] : undefined);
  });
  input.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") matchList.querySelector("button")?.click();
  });
  parent.append(input, matchList);
  listMatches();
}
