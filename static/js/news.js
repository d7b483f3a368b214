// Keeps an open news page true without moving what is being read: marks change in place, withdrawn stories
// leave their space behind, and new stories wait behind a button.

import "./single_clicks.js";
import { bindKeys, currentStep } from "./steps.js";

const SECONDS_BETWEEN_CHECKS = 4;
const SECONDS_IN_THE_BACKGROUND = 30;
const button = document.querySelector("[data-show-new]");
const title = document.title;
let timer;

function announce(count) {
  button.hidden = !count;
  button.textContent = count === 1 ? "1 new story" : `${count} new stories`;
  document.title = count ? `(${count}) ${title}` : title;
}

function showMarks(stories, marks) {
  for (const story of stories) {
    const mark = marks[story.dataset.lead];
    story.inert = mark === undefined;
    story.classList.toggle("withdrawn", story.inert);
    const badge = story.querySelector("[data-standing]");
    badge.className = `standing ${mark ?? ""}`;
    badge.textContent = mark ? mark[0].toUpperCase() + mark.slice(1) : "";
  }
}

function ageTimes() {
  for (const time of document.querySelectorAll("[data-live] time")) {
    const minutes = Math.round((Date.now() - Date.parse(time.dateTime)) / 60000);
    if (minutes >= 24 * 60) time.textContent = time.title.replace(/ \S+$/, "");
    else if (minutes >= 1) time.textContent = minutes < 60 ? `${minutes} min ago` : `${Math.round(minutes / 60)} h ago`;
  }
}

async function check() {
  const edition = document.querySelector("[data-changes]");
  const stories = [...document.querySelectorAll("[data-lead]")];
  const address = new URL(edition.dataset.changes, location.href);
  address.searchParams.set("revision", edition.dataset.revision);
  address.searchParams.set("shown", stories.map((story) => story.dataset.lead).join(","));
  address.searchParams.set("latest", document.querySelector("[data-latest]")?.dataset.latest ?? "");
  const response = await fetch(address, { headers: { Accept: "application/json" } });
  const changes = await response.json();
  if (!changes.marks || !edition.isConnected) return;
  edition.dataset.revision = changes.revision;
  showMarks(stories, changes.marks);
  announce(changes.new);
}

async function keepChecking() {
  clearTimeout(timer);
  timer = setTimeout(keepChecking, 1000 * (document.hidden ? SECONDS_IN_THE_BACKGROUND : SECONDS_BETWEEN_CHECKS));
  ageTimes();
  await check().catch(() => {}); // offline, or the server is restarting: the next check tries again
}

async function showNew() {
  const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
  const fresh = page.querySelector("[data-live]");
  if (!fresh) return location.reload(); // signed out meanwhile
  const known = new Set([...document.querySelectorAll("[data-lead]")].map((story) => story.dataset.lead));
  for (const story of fresh.querySelectorAll("[data-lead]")) story.classList.toggle("fresh", !known.has(story.dataset.lead));
  document.querySelector("[data-live]").replaceWith(fresh);
  const seen = "#news-actions [name=seen]";
  document.querySelector(seen)?.replaceWith(page.querySelector(seen) ?? "");
  announce(0);
  scrollTo({ top: 0 });
  fresh.querySelector("[data-step]")?.focus({ preventScroll: true });
}

const follow = (key) => () => currentStep()?.closest("article")?.querySelector(`[data-key="${key}"]`)?.click();
bindKeys({ o: follow("o"), s: follow("s"), ".": () => button && showNew() });

if (button) {
  button.addEventListener("click", showNew);
  document.addEventListener("visibilitychange", keepChecking);
  timer = setTimeout(keepChecking, 1000 * SECONDS_BETWEEN_CHECKS);
}
