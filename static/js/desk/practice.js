// Practice: the keys of the desk answer, and Enter moves on.

import { answerKeys, onKeys } from "./keys.js";

onKeys(answerKeys((answer) => document.querySelector(`.grades button[value="${answer}"]`)?.click()));
document.getElementById("onward")?.focus({ preventScroll: true });
