// The events that are ticked for a briefing. The tab remembers them from page to page.

import { fill } from "./messages.js";

const bar = document.querySelector("[data-ticked-events]");
const ticked = () => JSON.parse(sessionStorage.getItem("briefing")) ?? [];

export function showTicks() {
  if (!bar) return;
  const events = ticked();
  for (const box of document.querySelectorAll("[data-brief]")) box.checked = events.includes(box.value);
  const link = bar.querySelector("a");
  link.search = new URLSearchParams(events.map((event) => ["event", event]));
  const label = ngettext("Make a briefing of %(count)s event", "Make a briefing of %(count)s events", events.length);
  link.textContent = fill(label, { count: events.length });
  bar.hidden = !events.length;
}

function remember(events) {
  sessionStorage.setItem("briefing", JSON.stringify(events));
  showTicks();
}

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-brief]")) return;
  const others = ticked().filter((event) => event !== target.value);
  remember(target.checked ? [...others, target.value] : others);
});
bar?.querySelector("button").addEventListener("click", () => remember([]));
addEventListener("pageshow", showTicks);
