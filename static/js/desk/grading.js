// What the two views of a query share: progress, the time left, notes, and keeping the editor's claims alive.

import { fill } from "../messages.js";
import { state } from "./state.js";

const RECOUNT_AFTER = 15_000;
const IDLE_AFTER = 5 * 60_000;
const EXCERPT = 60;

export const form = document.getElementById("desk");
export const urls = { url: form.dataset.sync, goneUrl: form.dataset.gone };

export class Meter {
  progress = state.progress;
  #seconds = state.seconds;
  #countedAt = performance.now();

  // Counting a large query takes the server longer than saving a grade, so between counts the page keeps the score.
  get stale() {
    return performance.now() - this.#countedAt > RECOUNT_AFTER;
  }

  // The server's count lacks the answers that are still on their way.
  recount(progress, waiting) {
    if (!progress || waiting.length) return;
    this.progress = progress;
    this.#countedAt = performance.now();
    this.show();
  }

  note(before, after, seconds) {
    const step = Boolean(after) - Boolean(before);
    this.progress.left = Math.max(0, this.progress.left - step);
    this.progress.done += step;
    if (step > 0 && seconds) this.#seconds = [...this.#seconds.slice(-29), seconds];
    this.show();
  }

  show() {
    const { posts, done, left, exhausted } = this.progress;
    Object.assign(document.getElementById("bar"), { max: posts || 1, value: done });
    const counts = fill(gettext("%(left)s of %(posts)s left"), { left: number(left), posts: number(posts) });
    document.getElementById("left").textContent = [counts, this.#timeLeft()].filter(Boolean).join(" · ");
    document.getElementById("exhausted").hidden = !(exhausted && left);
  }

  #timeLeft() {
    if (this.#seconds.length < 3 || !this.progress.left) return "";
    const median = [...this.#seconds].sort((a, b) => a - b)[this.#seconds.length >> 1];
    const minutes = (median * this.progress.left) / 60;
    if (minutes < 1) return gettext("under a minute");
    if (minutes < 90) return fill(gettext("about %(minutes)s min"), { minutes: Math.round(minutes) });
    return fill(gettext("about %(hours)s h"), { hours: Math.round(minutes / 60) });
  }
}

const number = new Intl.NumberFormat("en").format;

export function secondsSince(time) {
  return Math.round((performance.now() - time) / 100) / 10;
}

// What an answer keeps of its post: enough for the server to know it again, and for the editor if it is refused.
export function postOf(candidate, card) {
  const letters = [...card.querySelector(".text").textContent];
  const excerpt = letters.slice(0, EXCERPT).join("") + (letters.length > EXCERPT ? "…" : "");
  return { candidate, addedAt: card.dataset.addedAt, excerpt };
}

export function takeOver(outbox, saveNote) {
  // The server made this page without the answers that were waiting, so it takes no more until it has been loaded again.
  form.inert = outbox.loadedOutdated;
  for (const element of document.querySelectorAll("[data-with-script], [data-without-script]")) {
    element.hidden = element.hasAttribute("data-without-script");
  }
  form.addEventListener("submit", (event) => event.preventDefault());

  form.addEventListener("input", (event) => {
    if (event.target.matches("textarea")) outbox.draft = true;
  });
  form.addEventListener("keydown", (event) => {
    const done = event.key === "Escape" || (event.key === "Enter" && !event.shiftKey);
    if (event.target.matches("textarea") && done && !event.isComposing) {
      event.preventDefault();
      event.target.blur();
    }
  });
  form.addEventListener("focusout", (event) => {
    if (!event.target.matches("textarea")) return;
    saveNote(event.target);
    outbox.draft = false;
  });

  // Claims are renewed while the editor is there. Once they have walked away, the posts go back to the queue.
  let seenAt = Date.now();
  for (const kind of ["keydown", "pointerdown", "pointermove"]) {
    addEventListener(kind, () => {
      if (Date.now() - seenAt > IDLE_AFTER) outbox.sync();
      seenAt = Date.now();
    });
  }
  setInterval(() => Date.now() - seenAt < IDLE_AFTER && !document.hidden && outbox.sync(), 20_000);
  addEventListener("pagehide", () => outbox.leave());
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  outbox.sync();
}

export function openNote(within) {
  const note = within.querySelector(".note");
  note.open = true;
  note.querySelector("textarea").focus();
}

export function linkOf(within) {
  return [".link a, .link-card > a", ".text a", ".byline a"].map((link) => within.querySelector(link)).find(Boolean);
}
