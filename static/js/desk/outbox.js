// Gets answers to the server. Each is kept in the browser until the server has confirmed it, so it outlives a lost
// connection, a reload, an expired sign-in and a restart. Its token lets the server save it once, however often it comes.

const MOST_AT_ONCE = 25;
const PATIENCE = 15_000;
const LONGEST_PAUSE = 5_000;

export const state = JSON.parse(document.getElementById("desk-state").textContent);

const badge = document.getElementById("saved");
const troubleNotice = document.getElementById("trouble");
const refusedNotice = document.getElementById("refused");
// One key an answer, so that two tabs never overwrite each other.
const prefix = `twitrank.answer.${state.editor}.`;

export class Outbox {
  #waiting = [];
  #kept = true;
  #busy = false;
  #again = false;
  #failures = 0;
  #retry;
  #trouble = null;
  #draft = false;

  // `ask()` gives what to ask of `url` with each call, and `hear(reply)` gets the server's reply.
  constructor({ url, ask = () => ({}), hear = () => {} } = {}) {
    Object.assign(this, { url, ask, hear });
    this.#storage((storage) => {
      const keys = Object.keys(storage).filter((key) => key.startsWith(prefix));
      this.#waiting = keys.map((key) => JSON.parse(storage.getItem(key))).sort((a, b) => a.pressed - b.pressed);
    });
    addEventListener("online", () => this.sync());
    addEventListener("focus", () => this.sync());
    addEventListener("beforeunload", (event) => {
      if (this.#draft || (this.#waiting.length && !this.#kept)) event.preventDefault();
    });
    this.#show();
  }

  // The answers to this page's query that the server has not confirmed, oldest first.
  get waiting() {
    return this.#waiting.filter((item) => item.url === this.url);
  }

  // Whether something is being typed that is not an answer yet.
  set draft(typing) {
    this.#draft = typing;
    this.#show();
  }

  // `answer` is "0" to "3", "cant_tell", "skip", or "" for none.
  add(candidate, answer, note, seconds) {
    const token = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const pressed = Math.max(Date.now(), (this.#waiting.at(-1)?.pressed ?? 0) + 1);
    const item = { url: this.url, token, pressed, candidate, answer, note, seconds };
    this.#waiting.push(item);
    this.#storage((storage) => storage.setItem(prefix + token, JSON.stringify(item)));
    this.draft = false;
    // After the caller has moved on, so that the call tells the server what is now on screen.
    queueMicrotask(() => this.sync());
  }

  // One call at a time, which keeps answers in order.
  async sync() {
    this.#again = true;
    if (this.#busy) return;
    this.#busy = true;
    clearTimeout(this.#retry);
    try {
      while (this.#again || this.#waiting.length) {
        const url = this.#waiting[0]?.url ?? this.url;
        if (url === this.url) this.#again = false;
        if (url) await this.#call(url);
        this.#failures = 0;
        this.#trouble = null;
        this.#show();
      }
    } catch (error) {
      this.#trouble = error instanceof Trouble ? error : new Trouble("No connection.");
      this.#retry = setTimeout(() => this.sync(), Math.min(LONGEST_PAUSE, 250 * 2 ** this.#failures++));
      this.#show();
    } finally {
      this.#busy = false;
    }
  }

  // The page is closing: hand in what is left, and give back the posts that were not answered.
  leave() {
    const answers = this.waiting.slice(0, MOST_AT_ONCE);
    const holding = answers.map((item) => item.candidate);
    this.#post(this.url, answers, { holding, leaving: true }, { keepalive: true }).catch(() => {});
  }

  async #call(url) {
    const answers = this.#waiting.filter((item) => item.url === url).slice(0, MOST_AT_ONCE);
    const asked = url === this.url ? this.ask() : {};
    const response = await this.#post(url, answers, asked, { signal: AbortSignal.timeout(PATIENCE) });
    if (response.status === 401) throw new Trouble("Your sign-in has expired.", true);
    if (response.status === 409) throw new Trouble("Somebody else has signed in here.", true);
    if (response.status === 403) throw new Trouble("Your sign-in is out of date, or no longer lets you grade.", true);
    if (!response.ok) throw new Trouble((await response.json().catch(() => ({}))).error ?? "The server did not answer.");
    const reply = await response.json();
    const settled = new Set([...reply.saved, ...reply.refused.map((refusal) => refusal.token)]);
    this.#waiting = this.#waiting.filter((item) => !settled.has(item.token));
    this.#storage((storage) => settled.forEach((token) => storage.removeItem(prefix + token)));
    if (reply.refused.length) {
      refusedNotice.textContent = `${count(reply.refused.length)} could not be saved. ${reply.refused[0].cause}`;
      refusedNotice.hidden = false;
    }
    if (url === this.url) this.hear(reply, asked);
  }

  #post(url, items, asked, options) {
    const answers = items.map(({ token, candidate, answer, note, seconds, pressed }) => ({
      token,
      candidate,
      ...(/^\d$/.test(answer) ? { grade: Number(answer) } : { kind: answer || "clear" }),
      note: note.toWellFormed?.() ?? note,
      seconds,
      age: Math.max(0, Date.now() - pressed) / 1000,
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

  // A browser may forbid storage or run out of it. Answers then wait in memory, and leaving the page asks first.
  #storage(use) {
    try {
      use(localStorage);
    } catch {
      this.#kept = false;
    }
  }

  #show() {
    const waiting = this.#waiting.length;
    const [look, text] = waiting
      ? this.#trouble
        ? ["bad", `${waiting} not saved yet`]
        : ["busy", "Saving…"]
      : this.#draft
        ? ["warn", "Note not saved yet"]
        : ["good", "All saved"];
    Object.assign(badge, { className: `badge ${look}`, textContent: text, hidden: false });
    troubleNotice.hidden = !this.#trouble;
    if (!this.#trouble) return;
    const where = this.#kept ? "in this browser" : "on this page, so leave it open";
    const rest = waiting ? ` ${count(waiting)} will be sent as soon as possible, and until then kept ${where}.` : "";
    const [words, link] = troubleNotice.children;
    if (words.textContent !== this.#trouble.message + rest) words.textContent = this.#trouble.message + rest;
    link.hidden = !this.#trouble.needsSignIn;
  }
}

class Trouble extends Error {
  constructor(message, needsSignIn = false) {
    super(message);
    this.needsSignIn = needsSignIn;
  }
}

function count(answers) {
  return answers === 1 ? "1 answer" : `${answers} answers`;
}
