// The list: each drop-down is saved as it changes.

import { Meter, form, linkOf, openNote, secondsSince, takeOver } from "./grading.js";
import { answerKeys, onKeys } from "./keys.js";
import { Outbox } from "./outbox.js";

const rows = [...form.querySelectorAll("[data-candidate]")];
const more = document.getElementById("more");
const keyOf = (row) => Number(row.dataset.candidate);
const undoable = [];
let marked = rows[0];
let lookedAt = performance.now();
let leaving = false;

const meter = new Meter();
const outbox = new Outbox({
  url: form.dataset.sync,
  ask: () => ({ holding: rows.filter((row) => !row.dataset.answer && !row.hidden).map(keyOf), progress: meter.stale }),
  hear(reply, asked) {
    meter.recount(reply.progress, outbox.waiting);
    // While this page lay idle, other editors may have taken some of its posts.
    const lost = (row) => asked.holding.includes(keyOf(row)) && !reply.next.includes(keyOf(row));
    for (const row of more ? rows : []) row.hidden ||= lost(row) && !row.dataset.answer && !row.dataset.touched;
    if (marked?.hidden) step(1);
    if (leaving && !outbox.waiting.length) {
      scrollTo(0, 0);
      location.reload();
    }
  },
});

function fill(row, answer, note) {
  row.dataset.answer = row.querySelector("select").value = answer;
  row.dataset.touched = true;
  row.querySelector("textarea").value = row.querySelector("textarea").defaultValue = note;
}

function record(row, answer, seconds = null) {
  const note = row.querySelector("textarea").value.trim();
  meter.note(row.dataset.answer, answer, seconds);
  fill(row, answer, note);
  outbox.add(keyOf(row), answer, note, seconds);
}

function give(row, answer) {
  undoable.push([row, row.dataset.answer]);
  record(row, answer, secondsSince(lookedAt));
  lookedAt = performance.now();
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
    if (!marked) return;
    give(marked, answer);
    step(1);
  }),
  j: () => step(1),
  k: () => step(-1),
  u() {
    if (!undoable.length) return;
    const [row, answer] = undoable.pop();
    record(row, answer);
    row.querySelector("select").focus();
  },
  n: () => marked && openNote(marked),
  o: () => marked && linkOf(marked)?.click(),
});
form.addEventListener("change", ({ target }) => target.matches("select") && give(target.closest("li"), target.value));
form.addEventListener("focusin", ({ target }) => target.closest("[data-candidate]") && mark(target.closest("li")));
more?.addEventListener("click", () => {
  leaving = true;
  outbox.sync();
});

for (const { candidate, answer, note } of outbox.waiting) {
  const row = rows.find((other) => keyOf(other) === candidate);
  if (row) fill(row, answer, note);
}
mark(marked);
meter.show();
takeOver(outbox, (field) => {
  const row = field.closest("li");
  if (field.value.trim() !== field.defaultValue) record(row, row.dataset.answer);
});
