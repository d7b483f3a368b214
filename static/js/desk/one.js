// One post at a time. The page holds the next few posts, so a key shows the next one without waiting for the server.

import { Meter, form, linkOf, openNote, secondsSince, takeOver } from "./grading.js";
import { answerKeys, onKeys } from "./keys.js";
import { Outbox, state } from "./outbox.js";

const HAND = 8;
// The smart order is rewritten by a job that a grade wakes, so it pays to ask again a moment later.
const REORDER_AFTER = 1500;

const [stage, ending, waiting, last, answers, help] = ["post", "ending", "waiting", "last", "answers", "help"].map(
  (id) => document.getElementById(id),
);
const select = form.querySelector("select");
const noteField = form.querySelector("textarea");

const cards = new Map(); // by candidate: its element, and this editor's answer and note
let hand = state.hand; // not answered yet, in order
const trail = state.trail; // answered, oldest first
let place = trail.length; // on the trail, or just past its end for the first of the hand
const undoable = trail.map((key) => ({ key, answer: "" }));
let dealtAll = !hand.length;
let shown, shownAt, reorder;

const meter = new Meter();
const outbox = new Outbox({
  url: form.dataset.sync,
  ask: () => ({ want: HAND, holding: hand, progress: meter.stale }),
  hear(reply, asked) {
    learn(reply.cards);
    const unsent = new Map(outbox.waiting.map((item) => [item.candidate, item.answer]));
    const dealt = reply.next.filter((key) => cards.has(key) && !unsent.get(key));
    // The post on screen stays there unless the server says that it is no longer this editor's to grade.
    const first = hand[0];
    const stays = hand.length && (dealt.includes(first) || unsent.has(first) || !asked.holding.includes(first));
    hand = [...new Set([...(stays ? [first] : []), ...dealt])].slice(0, HAND);
    for (const key of hand) forgetAnswer(key);
    dealtAll = !reply.next.length;
    meter.recount(reply.progress, outbox.waiting);
    show();
  },
});

function learn(htmlByKey) {
  for (const [key, html] of Object.entries(htmlByKey)) {
    if (cards.has(Number(key))) continue;
    const template = Object.assign(document.createElement("template"), { innerHTML: html });
    const element = template.content.firstElementChild;
    cards.set(Number(key), { element, answer: element.dataset.answer, note: element.dataset.note });
  }
}

function forgetAnswer(key) {
  cards.get(key).answer = "";
  const at = trail.indexOf(key);
  if (at < 0) return;
  trail.splice(at, 1);
  if (at < place) place--;
}

function current() {
  return trail[place] ?? hand[0];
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
  const possible = { undo: undoable.length, back: place, forward: place < trail.length, open: card && linkOf(stage) };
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

function record(key, answer, seconds = null) {
  const card = cards.get(key);
  meter.note(card.answer, answer, seconds);
  card.answer = answer;
  outbox.add(key, answer, card.note, seconds);
}

function give(answer) {
  const key = current();
  if (key === undefined || !answer) return show();
  const card = cards.get(key);
  card.note = noteField.value.trim();
  undoable.push({ key, answer: card.answer });
  record(key, answer, secondsSince(shownAt));
  if (place === trail.length) trail.push(hand.shift());
  place++;
  dealtAll = false;
  tell(`You answered ${nameOf(answer)}`, key);
  show();
  clearTimeout(reorder);
  reorder = setTimeout(() => outbox.sync(), REORDER_AFTER);
}

function undo() {
  if (!undoable.length) return;
  const { key, answer } = undoable.pop();
  if (!trail.includes(key)) return undo();
  record(key, answer);
  if (answer) {
    place = trail.indexOf(key);
  } else {
    forgetAnswer(key);
    hand.unshift(key);
    place = trail.length;
  }
  tell("Undone", key);
  show();
}

function move(step) {
  place = Math.max(0, Math.min(trail.length, place + step));
  last.textContent = place < trail.length ? `You answered ${nameOf(cards.get(current()).answer)}. Answer again to change it.` : "";
  show();
}

function saveNote() {
  const card = cards.get(shown);
  if (!card || card.note === noteField.value.trim()) return;
  card.note = noteField.value.trim();
  record(shown, card.answer);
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
select.addEventListener("change", () => give(select.value));
form.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  // The second half of a double click would land on a post that nobody has read.
  if (button.dataset.do) actions[button.dataset.do]();
  else if (event.detail < 2 || performance.now() - shownAt > 300) give(button.value);
  if (event.detail) button.blur();
});

learn(state.cards);
// After a reload, the server may have dealt a post again whose answer it has not had yet.
for (const { candidate: key, answer, note } of outbox.waiting.filter((item) => cards.has(item.candidate))) {
  forgetAnswer(key);
  hand = hand.filter((held) => held !== key);
  Object.assign(cards.get(key), { answer, note });
  if (answer) undoable.push({ key, answer: "" });
  (answer ? trail : hand).push(key);
}
place = trail.length;
meter.show();
show();
takeOver(outbox, saveNote);
