// Keeps an open news page true without moving what is being read: marks change in place, withdrawn lines
// leave their space behind, and what is new waits behind a button.

import { fill, markName } from "./messages.js";
import "./single_clicks.js";
import { showTicks } from "./briefing_ticks.js";
import { ask, askAgain, keepAsking, showTrouble } from "./connection.js";
import { bindKeys, currentStep } from "./steps.js";

const button = document.querySelector("[data-show-new]");
let title = document.title;

const all = (selector) => [...document.querySelectorAll(selector)];

function announce({ events = 0, developments = 0 }) {
  const counts = [
    events && fill(ngettext("%(events)s new event", "%(events)s new events", events), { events }),
    developments &&
      fill(ngettext("%(count)s new development", "%(count)s new developments", developments), { count: developments }),
  ];
  button.hidden = !(events + developments);
  button.textContent = counts.filter(Boolean).join(", ");
  document.title = button.hidden ? title : `(${events + developments}) ${title}`;
}

function showMarks(lines, marks) {
  for (const line of lines) {
    const found = marks[line.dataset.lead];
    line.inert = !found;
    line.classList.toggle("withdrawn", !found);
    const mark = ("headsEvent" in line.dataset && found?.event) || found?.story || "";
    const badge = line.querySelector("[data-standing]");
    badge.className = `standing ${mark}`;
    badge.textContent = markName(mark);
  }
}

function ageTimes() {
  for (const time of all("[data-live] time[data-later]")) {
    const minutes = Math.round((Date.now() - Date.parse(time.dateTime)) / 60000);
    const hours = Math.round(minutes / 60);
    if (minutes >= 24 * 60) time.textContent = time.dataset.later;
    else if (minutes >= 60) time.textContent = fill(gettext("%(hours)s h ago"), { hours });
    else if (minutes >= 1) time.textContent = fill(gettext("%(minutes)s min ago"), { minutes });
  }
}

const isBeingRead = () => scrollY > 0 || document.querySelector("[data-live]:focus-within");

async function check() {
  ageTimes();
  const edition = document.querySelector("[data-changes]");
  const lines = all("[data-live] [data-lead]");
  const address = new URL(edition.dataset.changes, location.href);
  address.searchParams.set("revision", edition.dataset.revision);
  address.searchParams.set("last_story", edition.dataset.lastStory);
  address.searchParams.set("shown", [...new Set(lines.map((line) => line.dataset.lead))].join(","));
  const response = await askAgain(address);
  if (!response) return;
  const changes = await response.json();
  if (!changes.marks || !edition.isConnected) return;
  if ("filling" in edition.dataset && !isBeingRead()) return replacePage();
  edition.dataset.revision = changes.revision;
  showMarks(lines, changes.marks);
  announce(changes);
}

async function replacePage() {
  const response = await ask(location.href, "text/html");
  if (response.status >= 500) return showTrouble("offline");
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.querySelector("[data-live]");
  if (!fresh) return location.reload(); // signed out meanwhile, or the event has gone
  const seen = "#news-actions [name=seen]";
  document.querySelector(seen)?.replaceWith(page.querySelector(seen)?.cloneNode() ?? "");
  document.querySelector("[data-live]").replaceWith(fresh);
  title = page.title;
  announce({});
  showTicks();
}

async function showNew() {
  const lastStory = Number(document.querySelector("[data-changes]").dataset.lastStory);
  try {
    await replacePage();
  } catch {
    return showTrouble("offline");
  }
  for (const line of all("[data-story]")) line.classList.toggle("fresh", Number(line.dataset.story) > lastStory);
  scrollTo({ top: 0 });
  document.querySelector("[data-step]")?.focus({ preventScroll: true });
}

const follow = (key) => () => currentStep()?.closest("article")?.querySelector(`[data-key="${key}"]`)?.click();
bindKeys({ o: follow("o"), s: follow("s"), b: follow("b"), ".": () => button && showNew() });

if (button) {
  button.addEventListener("click", showNew);
  keepAsking(check);
}
