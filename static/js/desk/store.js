// The answers that wait in this browser, shared by its tabs. One that was refused stays until the editor dismisses it.

import { serverTime } from "./clock.js";
import { state } from "./state.js";

// One key an answer, so that two tabs never overwrite each other.
const PREFIX = "twitrank.answer.";
const LAST_SAVED = "twitrank.saved";

export class AnswerStore {
  #items = new Map();
  durable = true;
  // Whether an answer was confirmed while this page was loading, too late for the page to have it.
  savedDuringLoad = false;

  // `onOtherTab(item, isNew)` hears of each of the editor's answers that another tab adds, or has news of.
  constructor(onOtherTab) {
    this.#use((storage) => {
      for (const key of Object.keys(storage)) this.#read(key, storage.getItem(key));
      this.savedDuringLoad = Number(storage.getItem(LAST_SAVED)) > state.now;
      storage.removeItem(LAST_SAVED); // so that a server whose clock was set back cannot outdate every page
    });
    addEventListener("storage", ({ key, newValue }) => {
      const before = this.#items.get(key);
      this.#read(key, newValue);
      const item = this.#items.get(key) ?? before;
      if (item?.editor === state.editor) onOtherTab(item, !before);
    });
  }

  // Oldest first.
  get waiting() {
    return this.#own.filter((item) => !item.refused).sort((a, b) => a.at - b.at);
  }

  get refused() {
    return this.#own.filter((item) => item.refused);
  }

  get waitingForOthers() {
    return [...this.#items.values()].filter((item) => item.editor !== state.editor && !item.refused);
  }

  add(answer) {
    const token = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const at = Math.max(serverTime(), (this.waiting.at(-1)?.at ?? 0) + 1);
    // By name, since after a restore an editor's id may be somebody else's.
    this.#write({ ...answer, key: PREFIX + token, editor: state.editor, token, at });
    return token;
  }

  confirm(item, savedAt) {
    this.#use((storage) => storage.setItem(LAST_SAVED, savedAt));
    this.remove(item);
  }

  refuse(item, cause) {
    this.#write({ ...item, refused: cause });
  }

  remove({ key }) {
    this.#items.delete(key);
    this.#use((storage) => storage.removeItem(key));
  }

  get #own() {
    return [...this.#items.values()].filter((item) => item.editor === state.editor);
  }

  #read(key, json) {
    if (!key?.startsWith(PREFIX)) return;
    if (!json) return this.#items.delete(key);
    const item = { ...JSON.parse(json), key };
    // The first release kept the editor's id in the key, and the time by the browser's clock.
    if (key.startsWith(`${PREFIX}${state.editorId}.`)) item.editor ??= state.editor;
    item.at ??= serverTime() - (Date.now() - item.pressed);
    this.#items.set(key, item);
  }

  #write(item) {
    this.#items.set(item.key, item);
    this.#use((storage) => storage.setItem(item.key, JSON.stringify(item)));
  }

  // A browser may forbid storage or run out of it. Answers then wait in memory, and leaving the page asks first.
  #use(action) {
    try {
      action(localStorage);
    } catch {
      this.durable = false;
    }
  }
}
