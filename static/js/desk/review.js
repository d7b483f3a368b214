// A key decides the first post in the review queue.

import { answerKeys, onKeys } from "./keys.js";

let first = document.getElementById("first");

onKeys(
  answerKeys((answer) => {
    const button = first?.querySelector(`button[value="${answer}"]`);
    if (!button) return;
    first = null; // until the next page has come, another key would overwrite this decision
    button.click();
  }),
);
