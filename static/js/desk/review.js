// Review: a click decides its post, and a key the first post in the queue.

import { answerKeys, onKeys } from "./keys.js";

// A decision brings the next post under the pointer. A second click or key that soon was not meant for it.
const PAUSE_AFTER_DECISION = 500;
const followsDecision = document.querySelector("main > .notice");
let sent = false;

function enable() {
  for (const buttons of document.querySelectorAll(".review fieldset")) buttons.disabled = false;
}

if (followsDecision) setTimeout(enable, PAUSE_AFTER_DECISION);
else enable();

document.addEventListener("click", (event) => {
  if (!event.target.closest(".review button")) return;
  if (sent || event.detail > 1) event.preventDefault();
  else sent = true;
});
addEventListener("pageshow", (event) => event.persisted && location.reload());

onKeys(answerKeys((answer) => document.querySelector(`#first button[value="${answer}"]`)?.click()));
