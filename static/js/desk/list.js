// The list: each drop-down is saved as it changes.

import { Meter, form, linkOf, openNote, postOf, secondsSince, takeOver, urls } from "./grading.js";
import { answerKeys, onChoice, onKeys } from "./keys.js";
import { Outbox } from "./outbox.js";

const rows = [...form.querySelectorAll("[data-candidate]")];
const more = document.getElementById("more");
const keyOf = (row) => Number(row.dataset.candidate);
let marked = rows[0];
let lookedAt = performance.now();

const meter = new Meter();
const outbox = new Outbox({
  ...urls,
  ask: () => ({
    holding: rows.filter((row) => !row.dataset.answer && !row.hidden).map(keyOf),
    progress: meter.stale || outbox.outdated,
  }),
  hear(reply, asked) {
    meter.recount(reply.progress, outbox.waiting);
    // While this page lay idle, other editors may have taken some of its posts.
    const lost = (row) => asked.holding.includes(keyOf(row)) && !reply.next.includes(keyOf(row));
    for (const row of more ? rows : []) row.hidden ||= lost(row) && !row.dataset.answer && !row.dataset.touched;
    if (marked?.hidden) step(1);
  },
});

function record(row, answer, note, details) {
  const field = row.querySelector("textarea");
  const before = { answer: row.dataset.answer, note: field.defaultValue };
  meter.note(before.answer, answer, details?.seconds);
  row.dataset.answer = row.querySelector("select").value = answer;
  row.dataset.touched = true;
  field.value = field.defaultValue = note;
  outbox.add(postOf(keyOf(row), row.querySelector(".candidate")), { answer, note, before, ...details });
}

function give(row, answer) {
  record(row, answer, row.querySelector("textarea").value.trim(), { seconds: secondsSince(lookedAt) });
  lookedAt = performance.now();
}

// Only what is on the page can be undone.
function undo() {
  const row = rows.find((other) => keyOf(other) === outbox.undoable.at(-1)?.candidate);
  if (!row) return;
  const { token, answer, note } = outbox.undoable.pop();
  record(row, answer, note, { undoes: token });
  row.querySelector("select").focus();
}

function mark(row) {
  marked?.classList.remove("marked");
  marked = row;
  row?.classList.add("marked");
}

// Past the last post nothing is marked, so that one key too many changes no grade.
function step(by) {
  const at = marked ? rows.indexOf(marked) : rows.length;
  const onward = by > 0 ? rows.slice(at + 1) : rows.slice(0, at).reverse();
  const row = onward.find((other) => !other.hidden);
  if (row || by > 0) mark(row);
  marked?.scrollIntoView({ block: "nearest" });
  (marked?.querySelector("select") ?? more)?.focus();
}

onKeys({
  ...answerKeys((answer) => {
    if (!marked?.querySelector("select:enabled")) return;
    give(marked, answer);
    step(1);
  }),
  j: () => step(1),
  k: () => step(-1),
  u: undo,
  n: () => marked && openNote(marked),
  o: () => marked && linkOf(marked)?.click(),
});
onChoice(
  form,
  (select) => give(select.closest("li"), select.value),
  (select) => (select.value = select.closest("li").dataset.answer),
);
form.addEventListener("focusin", ({ target }) => target.closest("[data-candidate]") && mark(target.closest("li")));
more?.addEventListener("click", () => {
  scrollTo(0, 0);
  outbox.outdated = true;
  outbox.sync();
});

mark(marked);
meter.show();
takeOver(outbox, (field) => {
  const row = field.closest("li");
  if (field.value.trim() !== field.defaultValue) record(row, row.dataset.answer, field.value.trim());
});
