// The queue of doubtful posts: one key answers and moves on, while answers are saved in order behind it.

import { bindKeys, currentStep, focusOn } from "./steps.js";

const answered = [];
let saving = Promise.resolve();
let unsaved = 0;

function save(post, fields) {
  const form = post.querySelector("form");
  const status = form.querySelector("output");
  const body = new FormData(form);
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  status.textContent = "Saving…";
  unsaved += 1;
  saving = saving.then(async () => {
    try {
      const response = await fetch(form.action, { method: "POST", body, headers: { Accept: "application/json" } });
      if (!response.ok) throw new Error((await response.json()).error);
      for (const button of form.querySelectorAll("button")) button.ariaPressed = button.value === fields.mark;
      post.className = fields.mark === "clear" ? "" : "answered";
      status.textContent = fields.mark === "clear" ? "" : fields.rating ? `Saved, importance ${fields.rating}` : "Saved";
    } catch (error) {
      post.className = "failed";
      status.textContent = `Not saved: ${error.message}`;
      focusOn(post);
    }
    unsaved -= 1;
  });
}

async function answer(post, fields) {
  if (!post) return;
  save(post, fields);
  answered.push({ post, fields });
  if (post.nextElementSibling) return focusOn(post.nextElementSibling);
  await saving;
  if (!document.querySelector(".queue .failed")) document.querySelector("a[rel=next]")?.click();
}

function undo() {
  const { post, fields } = answered.pop() ?? {};
  if (!post) return;
  save(post, { mark: "clear", ...(fields.rating && { rating: "" }) });
  focusOn(post);
}

// A key that is held down must not mark a whole page.
const answering = (fields) => (event) => event.repeat || answer(currentStep(), fields);
bindKeys({
  y: answering({ mark: "news" }),
  n: answering({ mark: "not-news" }),
  u: undo,
  ...Object.fromEntries([1, 2, 3, 4, 5].map((rating) => [rating, answering({ mark: "news", rating })])),
});

document.querySelector(".queue")?.addEventListener("submit", (event) => {
  event.preventDefault();
  answer(event.target.closest("li"), { mark: event.submitter.value });
});
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
document.querySelector(".queue > li")?.focus({ preventScroll: true });
