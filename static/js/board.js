// Keeps the board's columns live.

import { showTicks } from "./briefing_ticks.js";
import { askAgain, keepAsking } from "./connection.js";

const board = () => document.querySelector("[data-columns]");
const title = document.title;

function showCount() {
  const count = [...board().querySelectorAll("[data-new]")].reduce((sum, each) => sum + Number(each.dataset.new), 0);
  document.title = count ? `(${count}) ${title}` : title;
}

// Nothing moves under a selection, and the keyboard keeps its place.
async function refresh() {
  const response = await askAgain(board().dataset.columns);
  if (response?.status !== 200 || !getSelection().isCollapsed) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("[data-columns]");
  const focused = board().contains(document.activeElement) && document.activeElement;
  const column = focused && focused.closest("section")?.id;
  board().replaceWith(fresh);
  if (column) {
    const controls = [...(document.getElementById(column)?.querySelectorAll("a, button, input") ?? [])];
    (controls.find((each) => each.isEqualNode(focused)) ?? controls[0])?.focus({ preventScroll: true });
  }
  showTicks();
  showCount();
}

if (board()) {
  showCount();
  keepAsking(refresh);
}
