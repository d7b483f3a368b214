// Gets answers to the server. Each is kept in the browser until the server has confirmed it, so it outlives a lost
// connection, a reload, an expired sign-in and a restart. Its token lets the server save it once, however often it comes.
//
// A page keeps step with its own answers alone. Any other news, such as a refusal or an answer from another tab or an
// earlier page, makes it outdated: it is then loaded again, as soon as everything is sent.

import { setServerTime } from "./clock.js";
import { state } from "./state.js";
import { onDismiss, showStatus } from "./status.js";
import { AnswerStore } from "./store.js";

const MOST_AT_ONCE = 25;
const PATIENCE = 15_000;
const LONGEST_PAUSE = 5_000;
const LEFT_TO_OTHER_TAB = 2_000;

export class Outbox {
  #store = new AnswerStore((item, isNew) => this.#hearOtherTab(item, isNew));
  #leftToOtherTab = new Set();
  #busy = false;
  #again = false;
  #failures = 0;
  #retry;
  #trouble = null;
  #draft = false;
  #gone = false;
  #reloading = false;
  // The editor's latest answers, oldest first, each with what its post had before.
  undoable = state.undoable ?? [];

  // `ask()` gives what to ask of `url` with each call, and `hear(reply)` gets the server's reply. Once the page's
  // query is gone, `goneUrl` is opened. A page without a `url` is about all queries.
  constructor({ url, goneUrl, ask = () => ({}), hear = () => {} } = {}) {
    Object.assign(this, { url, goneUrl, ask, hear });
    this.outdated = this.#store.savedDuringLoad || this.waiting.length > 0;
    this.loadedOutdated = this.outdated;
    addEventListener("online", () => this.sync());
    addEventListener("focus", () => this.sync());
    addEventListener("beforeunload", (event) => {
      if (this.#draft || this.#onlyInMemory) event.preventDefault();
    });
    onDismiss(() => {
      for (const item of this.#store.refused) this.#store.remove(item);
      this.sync();
    });
    this.#show();
  }

  // The answers to this page's query that the server has not confirmed, oldest first.
  get waiting() {
    return this.#store.waiting.filter((item) => this.#concernsPage(item));
  }

  // Whether something is being typed that is not an answer yet.
  set draft(typing) {
    this.#draft = typing;
    this.#show();
  }

  // `post` names the candidate, `answer` is "0" to "3", "cant_tell", "skip" or "" for none, and `before` is the answer
  // and note that it replaces.
  add(post, { answer, note, seconds, before, undoes }) {
    const token = this.#store.add({ url: this.url, ...post, answer, note, seconds, undoes });
    if (!undoes) this.undoable.push({ token, candidate: post.candidate, ...before });
    this.draft = false;
    // After the caller has moved on, so that the call tells the server what is now on screen.
    queueMicrotask(() => this.sync());
  }

  // One call at a time, which keeps answers in order.
  async sync() {
    this.#again = true;
    if (this.#busy || this.#reloading) return;
    this.#busy = true;
    clearTimeout(this.#retry);
    try {
      while (this.#again || this.#due.length) {
        const url = this.#due[0]?.url ?? this.url;
        if (url === this.url) this.#again = false;
        if (url) await this.#call(url);
        this.#failures = 0;
        this.#trouble = null;
        this.#show();
      }
      this.#reloadIfOutdated();
    } catch (error) {
      this.#trouble = error instanceof Trouble ? error : new Trouble(gettext("No connection."));
      this.#retry = setTimeout(() => this.sync(), Math.min(LONGEST_PAUSE, 250 * 2 ** this.#failures++));
      this.#show();
    } finally {
      this.#busy = false;
    }
  }

  // The page is closing: send what is left, and give back the posts that were not answered.
  leave() {
    const answers = this.waiting.slice(0, MOST_AT_ONCE);
    const holding = answers.map((item) => item.candidate);
    post(this.url, answers, { holding, leaving: true }, { keepalive: true }).catch(() => {});
  }

  get #due() {
    return this.#store.waiting.filter((item) => !this.#leftToOtherTab.has(item.token));
  }

  get #onlyInMemory() {
    return !this.#store.durable && this.#store.waiting.length + this.#store.refused.length > 0;
  }

  #concernsPage(item) {
    return !this.url || item.url === this.url;
  }

  #hearOtherTab(item, isNew) {
    if (this.#concernsPage(item)) {
      this.outdated = true;
      if (isNew) this.undoable.length = 0; // they are not the editor's latest answers any more
    }
    if (isNew) this.#leftToOtherTab.add(item.token);
    setTimeout(() => {
      this.#leftToOtherTab.delete(item.token);
      if (this.#due.length || (this.outdated && !document.hidden)) this.sync();
    }, LEFT_TO_OTHER_TAB);
    this.#show();
  }

  // A tab in the background waits until the editor returns to it, or it would load again with each of their answers.
  #reloadIfOutdated() {
    const inUse = this.loadedOutdated || document.hasFocus();
    if (!this.outdated || !inUse || this.#draft || this.waiting.length || this.#onlyInMemory) return;
    this.#reloading = true;
    if (this.#gone) location.replace(this.goneUrl);
    else location.reload();
  }

  async #call(url) {
    const own = url === this.url;
    const answers = this.#due.filter((item) => item.url === url).slice(0, MOST_AT_ONCE);
    const asked = own ? { ...this.ask(), query_created_at: state.queryCreatedAt } : {};
    const reply = await replyOf(await post(url, answers, asked, { signal: AbortSignal.timeout(PATIENCE) }));
    setServerTime(reply.now);
    for (const item of answers) {
      const refusal = reply.refused.find(({ token }) => token === item.token);
      if (refusal) this.#store.refuse(item, refusal.cause);
      else if (reply.saved.includes(item.token)) this.#store.confirm(item, reply.now);
    }
    if (!own) return;
    this.#gone = reply.gone;
    this.outdated ||= reply.gone || reply.overtaken || reply.refused.length > 0;
    this.hear(reply, asked);
  }

  #show() {
    showStatus(this.#store, { trouble: this.#trouble, draft: this.#draft, outdated: this.outdated });
  }
}

class Trouble extends Error {
  constructor(message, needsSignIn = false) {
    super(message);
    this.needsSignIn = needsSignIn;
  }
}

function post(url, items, asked, options) {
  const answers = items.map(({ token, candidate, addedAt, answer, note, seconds, undoes, at }) => ({
    token,
    candidate,
    added_at: addedAt,
    ...(/^\d$/.test(answer) ? { grade: Number(answer) } : { kind: answer || "clear" }),
    note: note.toWellFormed?.() ?? note,
    seconds,
    undoes,
    at: new Date(at),
  }));
  // Read anew each time, since signing in again in another tab changes it.
  const csrf = document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
  return fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRFToken": csrf },
    body: JSON.stringify({ page: state.page ?? "none", editor: state.editor, answers, ...asked }),
    ...options,
  });
}

async function replyOf(response) {
  if (response.status === 401) throw new Trouble(gettext("Your sign-in has expired."), true);
  if (response.status === 409) throw new Trouble(gettext("Somebody else has signed in here."), true);
  if (response.status === 403) {
    throw new Trouble(gettext("Your sign-in is out of date, or no longer lets you grade."), true);
  }
  if (!response.ok) {
    const { error } = await response.json().catch(() => ({}));
    throw new Trouble(error ?? gettext("The server did not answer."));
  }
  return response.json();
}
