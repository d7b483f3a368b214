// The badge and the notices that say whether the editor's answers are saved.

import { fill } from "../messages.js";

const [badge, troubleNotice, refusedNotice, othersNotice] = ["saved", "trouble", "refused", "of-others"].map((id) =>
  document.getElementById(id),
);
const ANSWER_NAMES = { cant_tell: gettext("Can’t tell"), skip: gettext("Skip"), "": gettext("No answer") };

export function showStatus(store, { trouble, draft, outdated }) {
  const [look, text] = summary(store, trouble, draft, outdated);
  Object.assign(badge, { className: `badge ${look}`, textContent: text, hidden: false });
  showTrouble(store, trouble);
  showRefused(store.refused);
  const ofOthers = store.waitingForOthers.length;
  othersNotice.hidden = !ofOthers;
  const held = gettext("This browser holds %(answers)s from another sign-in, not saved yet.");
  setText(othersNotice, withCount(held, ofOthers));
}

export function onDismiss(action) {
  refusedNotice.querySelector("button").addEventListener("click", action);
}

function summary({ waiting, refused }, trouble, draft, outdated) {
  if (waiting.length && trouble) return ["bad", fill(gettext("%(count)s not saved yet"), { count: waiting.length })];
  if (waiting.length) return ["busy", gettext("Saving…")];
  if (draft) return ["warn", gettext("Note not saved yet")];
  if (outdated) return ["busy", gettext("This page is out of date")];
  if (refused.length) return ["bad", fill(gettext("%(count)s not saved"), { count: refused.length })];
  return ["good", gettext("All saved")];
}

function showTrouble({ waiting, durable }, trouble) {
  troubleNotice.hidden = !trouble;
  if (!trouble) return;
  const rest = durable
    ? gettext("%(answers)s will be sent as soon as possible, and until then kept in this browser.")
    : gettext("%(answers)s will be sent as soon as possible, and until then kept on this page, so leave it open.");
  const [words, link] = troubleNotice.children;
  setText(words, trouble.message + (waiting.length ? ` ${withCount(rest, waiting.length)}` : ""));
  link.hidden = !trouble.needsSignIn;
}

function showRefused(items) {
  refusedNotice.hidden = !items.length;
  const [title, list] = refusedNotice.children;
  if (list.children.length === items.length) return;
  title.textContent = withCount(gettext("%(answers)s could not be saved."), items.length);
  list.replaceChildren(...items.map((item) => Object.assign(document.createElement("li"), { textContent: line(item) })));
}

function line({ answer, note, excerpt, refused }) {
  const name = ANSWER_NAMES[answer] ?? fill(gettext("Grade %(answer)s"), { answer });
  const post = excerpt ? fill(gettext(" for “%(excerpt)s”"), { excerpt }) : "";
  const noted = note ? fill(gettext(", with the note “%(note)s”"), { note }) : "";
  return `${name}${post}${noted}. ${refused}`;
}

// A screen reader repeats an alert whenever its text is set.
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function withCount(message, count) {
  return fill(message, { answers: fill(ngettext("%(count)s answer", "%(count)s answers", count), { count }) });
}
