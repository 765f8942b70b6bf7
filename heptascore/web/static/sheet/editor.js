import { postJson, requestJson } from "../http.js";
import { applyChanges, getValue, invertEdit } from "./changes.js";

const POLL_INTERVAL_MS = 1500;
const REQUEST_TIMEOUT_MS = 8000;
const MAX_UNDO_COUNT = 200;
const CONFLICT_STATUS = 409;
// With these, the server rejects the edit itself, so sending it again cannot succeed.
const REJECTED_STATUSES = [400, 413];

// The meet as the server last sent it, and this tab's edits. They are sent one at a time and in order, and an edit
// stays in the queue until the server has saved it. The queue and the undo history survive a reload.
export class MeetEditor extends EventTarget {
  state = null;
  failure = null; // why the server cannot be reached, or cannot save
  conflict = null; // why the first queued edit waits for the user's decision
  rejection = null; // why the latest edit was dropped
  latestAction = null; // `{name, edit}`, where `name` is "edit", "undo" or "redo"
  #storageKey = `heptascore ${location.pathname}`;
  #edits = { queue: [], undo: [], redo: [], ...JSON.parse(sessionStorage.getItem(this.#storageKey)) };
  #isSyncing = false;
  #timer;

  get queue() {
    return this.#edits.queue;
  }

  // The meet as the user sees it, with the edits that are not saved yet.
  get meet() {
    return applyChanges(this.state.meet, this.queue.flat());
  }

  get canUndo() {
    return this.#edits.undo.length > 0;
  }

  get canRedo() {
    return this.#edits.redo.length > 0;
  }

  // Queue `changes` as one edit, without those that keep the old value.
  submit(changes) {
    const edit = changes.filter((change) => change.old !== change.new);
    if (!edit.length) return;
    this.#edits.undo = [...this.#edits.undo, edit].slice(-MAX_UNDO_COUNT);
    this.#edits.redo = [];
    this.#enqueue("edit", edit);
  }

  // Return the edit that was undone, if any.
  undo() {
    return this.#revert("undo", this.#edits.undo, this.#edits.redo);
  }

  redo() {
    return this.#revert("redo", this.#edits.redo, this.#edits.undo);
  }

  // Settle a conflict by saving this tab's edit over the other's.
  overwrite() {
    const edit = this.queue[0];
    const rebasedEdit = edit.map((change) => ({ ...change, old: getValue(this.state.meet, change.keys) }));
    this.queue[0] = rebasedEdit;
    this.#edits.undo = this.#edits.undo.map((each) => (isSameEdit(each, edit) ? rebasedEdit : each));
    this.#resume();
  }

  // Settle a conflict by dropping this tab's edit.
  discard() {
    this.#dropFirstEdit();
    this.#resume();
  }

  // Send the queued edits, or else fetch those of other tabs. It then repeats itself on a timer.
  async sync() {
    if (this.#isSyncing) return;
    this.#isSyncing = true;
    clearTimeout(this.#timer);
    try {
      if (!this.state || !this.queue.length) await this.#fetchState();
      while (this.queue.length && !this.conflict) await this.#saveFirstEdit();
      this.failure = null;
    } catch (error) {
      this.failure = error.message;
    }
    this.#isSyncing = false;
    this.#timer = setTimeout(() => this.sync(), POLL_INTERVAL_MS);
    this.#notify();
  }

  async #fetchState() {
    const options = { signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) };
    if (this.state && (await requestJson("revision", options)).revision === this.state.revision) return;
    this.state = await requestJson("state", options);
  }

  async #saveFirstEdit() {
    try {
      this.state = await postJson("changes", this.queue[0], { signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });
      this.queue.shift();
    } catch (error) {
      if (error.status === CONFLICT_STATUS) {
        this.state = error.fields.state;
        this.conflict = error.message;
      } else if (REJECTED_STATUSES.includes(error.status)) {
        this.#dropFirstEdit();
        this.rejection = error.message;
      } else {
        throw error;
      }
    }
    this.#notify();
  }

  #revert(actionName, sourceStack, targetStack) {
    if (!sourceStack.length) return null;
    const edit = invertEdit(sourceStack.pop());
    targetStack.push(edit);
    this.#enqueue(actionName, edit);
    return edit;
  }

  #enqueue(actionName, edit) {
    this.latestAction = { name: actionName, edit };
    this.queue.push(edit);
    this.rejection = null;
    this.sync();
    this.#notify();
  }

  #dropFirstEdit() {
    const edit = this.queue.shift();
    this.latestAction = null;
    this.#edits.undo = this.#edits.undo.filter((each) => !isSameEdit(each, edit));
    this.#edits.redo = this.#edits.redo.filter((each) => !isSameEdit(each, edit));
  }

  #resume() {
    this.conflict = null;
    this.sync();
    this.#notify();
  }

  #notify() {
    this.dispatchEvent(new Event("change"));
    sessionStorage.setItem(this.#storageKey, JSON.stringify(this.#edits));
  }
}

const isSameEdit = (first, second) => JSON.stringify(first) === JSON.stringify(second);
