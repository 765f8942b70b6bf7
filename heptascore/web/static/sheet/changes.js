// A change is `{keys, old, new, index}`, as web/changes.py defines it. An edit is a list of changes.

export function getValue(meet, keys) {
  return keys.reduce((value, key) => value?.[key], meet) ?? null;
}

// Return the class, the row and the column that `change` is in. Each is undefined if the change is not inside one.
export function locateChange({ keys }) {
  const [root, sheetId, member, rowId, column] = keys;
  if (root !== "sheets") return {};
  return member === "rows" ? { sheetId, rowId, column } : { sheetId };
}

// Return the change that sets the member at `keys` to `value`, or removes it if that is null.
export function createChange(meet, keys, value) {
  const index = Object.keys(getValue(meet, keys.slice(0, -1)) ?? {}).indexOf(keys.at(-1));
  return { keys, old: getValue(meet, keys), new: value, index: index < 0 ? null : index };
}

export function invertEdit(edit) {
  return edit.toReversed().map((change) => ({ ...change, old: change.new, new: change.old }));
}

// Return a copy of `meet` with `changes`, whatever their old values. One whose row or class is gone has no effect.
export function applyChanges(meet, changes) {
  const result = structuredClone(meet);
  for (const change of structuredClone(changes)) {
    const parent = getValue(result, change.keys.slice(0, -1));
    const key = change.keys.at(-1);
    if (!parent) continue;
    const laterKeys = key in parent || change.index === null ? [] : Object.keys(parent).slice(change.index);
    if (change.new === null) delete parent[key];
    else parent[key] = change.new;
    for (const laterKey of laterKeys) {
      const value = parent[laterKey];
      delete parent[laterKey];
      parent[laterKey] = value;
    }
  }
  return result;
}
