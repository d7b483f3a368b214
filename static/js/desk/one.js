// One post at a time. The page holds the next few posts, so a key shows the next one without waiting for the server.

import { fill } from "../messages.js";
import { Meter, form, linkOf, openNote, postOf, secondsSince, takeOver, urls } from "./grading.js";
import { answerKeys, onChoice, onKeys } from "./keys.js";
import { Outbox } from "./outbox.js";
import { state } from "./state.js";

const QUEUE_LENGTH = 8;
// The smart order is rewritten by a job that a grade wakes, so it pays to ask again a moment later.
const REORDER_AFTER = 1500;

const [stage, ending, waiting, last, answers, help] = ["post", "ending", "waiting", "last", "answers", "help"].map(
  (id) => document.getElementById(id),
);
const select = form.querySelector("select");
const noteField = form.querySelector("textarea");

const cards = new Map(); // by candidate: its element, and this editor's answer and note
let queue = state.queue; // not answered yet, in order
const trail = state.trail; // answered, oldest first
let position = trail.length; // on the trail, or just past its end for the first of the queue
let dealtAll = !queue.length;
let shown, shownAt, reorder;

const meter = new Meter();
const outbox = new Outbox({
  ...urls,
  ask: () => ({ want: QUEUE_LENGTH, holding: queue, progress: meter.stale || outbox.outdated }),
  hear(reply, asked) {
    learn(reply.cards);
    const unsent = new Map(outbox.waiting.map((item) => [item.candidate, item.answer]));
    const dealt = reply.next.filter((key) => cards.has(key) && !unsent.get(key));
    // The post on screen stays there unless the server says that it is no longer this editor's to grade.
    const first = queue[0];
    const stays = queue.length && (dealt.includes(first) || unsent.has(first) || !asked.holding.includes(first));
    queue = [...new Set([...(stays ? [first] : []), ...dealt])].slice(0, QUEUE_LENGTH);
    for (const key of queue) forgetAnswer(key);
    dealtAll = !reply.next.length;
    meter.recount(reply.progress, outbox.waiting);
    show();
  },
});

function learn(htmlByKey) {
  for (const [key, html] of Object.entries(htmlByKey)) {
    const template = Object.assign(document.createElement("template"), { innerHTML: html });
    const element = template.content.firstElementChild;
    // After a restore, a key that this page knows may have passed to another post.
    if (cards.get(Number(key))?.element.dataset.addedAt === element.dataset.addedAt) continue;
    cards.set(Number(key), { element, answer: element.dataset.answer, note: element.dataset.note });
  }
}

function forgetAnswer(key) {
  cards.get(key).answer = "";
  const at = trail.indexOf(key);
  if (at < 0) return;
  trail.splice(at, 1);
  if (at < position) position--;
}

function current() {
  return trail[position] ?? queue[0];
}

function show() {
  const key = current();
  const card = cards.get(key);
  if (key !== shown) {
    if (card) stage.replaceChildren(card.element);
    noteField.value = card?.note ?? "";
    noteField.closest("details").open = Boolean(card?.note);
    [shown, shownAt] = [key, performance.now()];
    if (card && startsOutOfSight()) scrollTo(0, 0);
  }
  select.value = card?.answer ?? "";
  for (const button of answers.querySelectorAll("button[value]")) {
    button.classList.toggle("chosen", button.value === card?.answer);
  }
  const justEnded = !card && dealtAll && ending.hidden;
  stage.hidden = answers.disabled = !card;
  answers.hidden = !card && dealtAll;
  ending.hidden = Boolean(card) || !dealtAll;
  waiting.hidden = Boolean(card) || dealtAll;
  for (const reason of ending.querySelectorAll("[data-ending]")) {
    reason.hidden = reason.dataset.ending !== meter.progress.ending;
  }
  if (justEnded) document.getElementById("onward").focus();
  const possible = { undo: outbox.undoable.length, back: position, forward: position < trail.length, open: card && linkOf(stage) };
  for (const [name, can] of Object.entries(possible)) form.querySelector(`[data-do=${name}]`).disabled = !can;
}

// On a phone, the event's panel stays on top of whatever scrolls under it.
function startsOutOfSight() {
  const [post, panel] = [stage, document.querySelector(".event")].map((part) => part.getBoundingClientRect());
  return post.top < (panel.right > post.left ? panel.bottom : 0);
}

function tell(words, key) {
  last.textContent = `${words}: ${cards.get(key).element.querySelector(".text").textContent}`;
}

function nameOf(answer) {
  return [...select.options].find((option) => option.value === answer).text;
}

function record(key, answer, note, details) {
  const card = cards.get(key);
  const before = { answer: card.answer, note: card.note };
  meter.note(before.answer, answer, details?.seconds);
  Object.assign(card, { answer, note });
  outbox.add(postOf(key, card.element), { answer, note, before, ...details });
}

function give(answer) {
  const key = current();
  if (key === undefined || !answer) return show();
  record(key, answer, noteField.value.trim(), { seconds: secondsSince(shownAt) });
  if (position === trail.length) trail.push(queue.shift());
  position++;
  dealtAll = false;
  tell(fill(gettext("You answered %(answer)s"), { answer: nameOf(answer) }), key);
  show();
  clearTimeout(reorder);
  reorder = setTimeout(() => outbox.sync(), REORDER_AFTER);
}

function undo() {
  if (!outbox.undoable.length) return;
  const { token, candidate: key, answer, note } = outbox.undoable.pop();
  record(key, answer, note, { undoes: token });
  queue = queue.filter((held) => held !== key);
  if (answer) {
    if (!trail.includes(key)) trail.push(key);
    position = trail.indexOf(key);
  } else {
    forgetAnswer(key);
    queue.unshift(key);
    position = trail.length;
  }
  shown = undefined; // so that its note is shown anew
  tell(gettext("Undone"), key);
  show();
}

function move(step) {
  position = Math.max(0, Math.min(trail.length, position + step));
  const reminder = gettext("You answered %(answer)s. Answer again to change it.");
  last.textContent = position < trail.length ? fill(reminder, { answer: nameOf(cards.get(current()).answer) }) : "";
  show();
}

function saveNote() {
  const card = cards.get(shown);
  if (!card || card.note === noteField.value.trim()) return;
  record(shown, card.answer, noteField.value.trim());
  show();
}

const actions = {
  undo,
  back: () => move(-1),
  forward: () => move(1),
  open: () => stage.hidden || linkOf(stage)?.click(),
  help: () => help.showModal(),
};

onKeys({
  ...answerKeys(give),
  u: actions.undo,
  z: actions.undo,
  arrowleft: actions.back,
  b: actions.back,
  arrowright: actions.forward,
  n: () => stage.hidden || openNote(form),
  o: actions.open,
  "?": actions.help,
  h: actions.help,
});
onChoice(form, () => give(select.value), show);
form.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  // The second half of a double click would land on a post that nobody has read.
  if (button.dataset.do) actions[button.dataset.do]();
  else if (event.detail < 2 || performance.now() - shownAt > 300) give(button.value);
  if (event.detail) button.blur();
});

learn(state.cards);
meter.show();
show();
takeOver(outbox, saveNote);
