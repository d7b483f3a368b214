// The badge and the notices that say whether the editor's answers are saved.

const [badge, troubleNotice, refusedNotice, othersNotice] = ["saved", "trouble", "refused", "of-others"].map((id) =>
  document.getElementById(id),
);
const ANSWER_NAMES = { cant_tell: "Can’t tell", skip: "Skip", "": "No answer" };

export function showStatus(store, { trouble, draft, outdated }) {
  const [look, text] = summary(store, trouble, draft, outdated);
  Object.assign(badge, { className: `badge ${look}`, textContent: text, hidden: false });
  showTrouble(store, trouble);
  showRefused(store.refused);
  const ofOthers = store.waitingForOthers.length;
  othersNotice.hidden = !ofOthers;
  setText(othersNotice, `This browser holds ${count(ofOthers)} from another sign-in, not saved yet.`);
}

export function onDismiss(action) {
  refusedNotice.querySelector("button").addEventListener("click", action);
}

function summary({ waiting, refused }, trouble, draft, outdated) {
  if (waiting.length) return trouble ? ["bad", `${waiting.length} not saved yet`] : ["busy", "Saving…"];
  if (draft) return ["warn", "Note not saved yet"];
  if (outdated) return ["busy", "This page is out of date"];
  return refused.length ? ["bad", `${refused.length} not saved`] : ["good", "All saved"];
}

function showTrouble({ waiting, durable }, trouble) {
  troubleNotice.hidden = !trouble;
  if (!trouble) return;
  const where = durable ? "in this browser" : "on this page, so leave it open";
  const rest = ` ${count(waiting.length)} will be sent as soon as possible, and until then kept ${where}.`;
  const [words, link] = troubleNotice.children;
  setText(words, trouble.message + (waiting.length ? rest : ""));
  link.hidden = !trouble.needsSignIn;
}

function showRefused(items) {
  refusedNotice.hidden = !items.length;
  const [title, list] = refusedNotice.children;
  if (list.children.length === items.length) return;
  title.textContent = `${count(items.length)} could not be saved.`;
  list.replaceChildren(...items.map((item) => Object.assign(document.createElement("li"), { textContent: line(item) })));
}

function line({ answer, note, excerpt, refused }) {
  const name = ANSWER_NAMES[answer] ?? `Grade ${answer}`;
  return `${name}${excerpt ? ` for “${excerpt}”` : ""}${note ? `, with the note “${note}”` : ""}. ${refused}`;
}

// A screen reader repeats an alert whenever its text is set.
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function count(answers) {
  return answers === 1 ? "1 answer" : `${answers} answers`;
}
