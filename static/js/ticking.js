// Ticking rows in bulk: all at once, or a range with Shift.

import { fill } from "./messages.js";

const boxes = () => [...document.querySelectorAll("[data-tick]")];
let lastTicked = null;

function showCount() {
  const all = boxes();
  const ticked = all.filter((box) => box.checked).length;
  document.querySelector("[data-ticked]").textContent = ticked ? fill(gettext("%(ticked)s ticked"), { ticked }) : "";
  const master = document.querySelector("[data-tick-all]");
  master.checked = ticked === all.length;
  master.indeterminate = ticked > 0 && ticked < all.length;
}

document.addEventListener("click", ({ target, shiftKey }) => {
  if (target.matches("[data-tick-all]")) {
    for (const box of boxes()) box.checked = target.checked;
  } else if (target.matches("[data-tick]")) {
    if (shiftKey && lastTicked) {
      const all = boxes();
      const ends = [all.indexOf(lastTicked), all.indexOf(target)];
      for (const box of all.slice(Math.min(...ends), Math.max(...ends))) box.checked = target.checked;
    }
    lastTicked = target;
  } else return;
  showCount();
});
