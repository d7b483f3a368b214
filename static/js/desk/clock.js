// The server's time, in milliseconds. Answers are ordered by it, since a browser's own clock may be wrong.

import { state } from "./state.js";

// The steady clock may stop while the computer sleeps, and the wall clock may be set back: the later of them counts.
let steadyOffset = state.now - performance.now();
let wallOffset = state.now - Date.now();

export function serverTime() {
  return Math.max(performance.now() + steadyOffset, Date.now() + wallOffset);
}

export function setServerTime(now) {
  // A reply that was slow to come has an old time, which must not set the clock back.
  steadyOffset = Math.max(steadyOffset, now - performance.now());
  wallOffset = now - Date.now();
}
