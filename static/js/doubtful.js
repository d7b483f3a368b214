// The queue of doubtful posts: one key answers and moves on, while answers are saved in order behind it.
// Older posts are added to the same page, so that undo reaches back over them.

import { fill } from "./messages.js";
import "./single_clicks.js";
import { bindKeys, currentStep, focusOn } from "./steps.js";

const queue = document.querySelector(".queue");
const answers = []; // each with its post, how that looked before, and the id of its decision once it is saved
let saving = Promise.resolve();
let unsaved = 0;

class Refusal extends Error {}

const buttonsOf = (post) => [...post.querySelectorAll("button")];

function show(post, { pressed, className, status }) {
  for (const button of buttonsOf(post)) button.ariaPressed = button.value === pressed;
  post.className = className;
  post.querySelector("output").textContent = status;
}

async function send(post, address, fields = {}) {
  const form = post.querySelector("form");
  const body = new FormData(form);
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  const response = await fetch(address, { method: "POST", body, headers: { Accept: "application/json" } });
  const reply = await response.json();
  // A refusal names the colleague's decision, so the same key pressed again is taken.
  if (reply.seen && (fields.mark || !response.ok)) form.elements.seen.value = reply.seen;
  if (!response.ok) throw new Refusal(reply.error);
  return reply.decision;
}

function inTurn(post, failure, work) {
  post.querySelector("output").textContent = gettext("Saving…");
  unsaved += 1;
  saving = saving.then(work).catch((error) => {
    post.className = "failed";
    post.querySelector("output").textContent = `${failure}: ${error.message}`;
    focusOn(post);
  });
  saving = saving.then(() => (unsaved -= 1));
}

function answer(post, fields) {
  if (!post) return;
  const given = { post, save: () => send(post, post.querySelector("form").action, fields) };
  answers.push(given);
  inTurn(post, gettext("Not saved"), async () => {
    const pressed = buttonsOf(post).find((button) => button.ariaPressed === "true")?.value;
    given.before = post.saved ?? { pressed, className: "", status: "" };
    given.decision = await given.save().catch((error) => {
      given.refused = error instanceof Refusal;
      throw error;
    });
    const status = fields.rating ? fill(gettext("Saved, importance %(rating)s"), fields) : gettext("Saved");
    show(post, (post.saved = { pressed: fields.mark, className: "answered", status }));
  });
  if (post.nextElementSibling) focusOn(post.nextElementSibling);
  else saving = saving.then(() => addOlderPosts(given)).catch(() => {}); // the link to them is still there
}

async function addOlderPosts(given) {
  const link = document.querySelector("a[rel=next]");
  if (!link || !given.decision) return;
  const page = new DOMParser().parseFromString(await (await fetch(link.href)).text(), "text/html");
  const older = page.querySelectorAll(".queue > li");
  if (!older.length) return;
  queue.append(...older);
  link.replaceWith(page.querySelector("a[rel=next]") ?? "");
  if (answers.at(-1) === given && currentStep() === given.post) focusOn(older[0]);
}

function undo() {
  const given = answers.pop();
  if (!given) return;
  const { post } = given;
  focusOn(post);
  inTurn(post, gettext("Not undone"), async () => {
    try {
      // An answer whose reply was lost may have been saved. Sending it again finds its decision.
      if (!given.refused) given.decision ??= await given.save();
      if (given.decision) await send(post, queue.dataset.undo.replace("/0/", `/${given.decision}/`));
    } catch (error) {
      given.refused = error instanceof Refusal;
      answers.push(given);
      throw error;
    }
    show(post, (post.saved = given.before));
  });
}

// A key that is held down must not answer, or undo, a whole page.
const once = (action) => (event) => event.repeat || action();
const answering = (fields) => once(() => answer(currentStep(), fields));
bindKeys({
  y: answering({ mark: "news" }),
  n: answering({ mark: "not-news" }),
  u: once(undo),
  ...Object.fromEntries([1, 2, 3, 4, 5].map((rating) => [rating, answering({ mark: "news", rating })])),
});

queue?.addEventListener("submit", (event) => {
  event.preventDefault();
  answer(event.target.closest("li"), { mark: event.submitter.value });
});
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
queue?.querySelector("li").focus({ preventScroll: true });
