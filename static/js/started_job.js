// Follows the job that this page started, and then shows the page as the job left it.

const started = document.getElementById("started-job");
const content = document.getElementById("content");
let isBeingFilledIn = false;
content.addEventListener("input", () => (isBeingFilledIn = true));

async function load(address) {
  const response = await fetch(address);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

async function follow() {
  try {
    const page = await load(started.dataset.address);
    for (const shown of [started.querySelector("section"), document.getElementById("jobs-notice")]) {
      const fresh = page.getElementById(shown.id);
      for (const name of ["hx-get", "hx-trigger"]) fresh.removeAttribute(name);
      fresh.querySelector(".log")?.remove(); // it is for the job's own page
      if (fresh.outerHTML !== shown.outerHTML) shown.replaceWith(fresh);
    }
    if (!started.querySelector("[data-active]") && !isBeingFilledIn) {
      content.replaceChildren(...(await load(location.href)).getElementById("content").childNodes);
      window.htmx?.process(content);
    }
  } catch {
    // The server is away for a moment, and the job goes on.
  }
  followIfActive();
}

function followIfActive() {
  if (started.querySelector("[data-active]")) setTimeout(follow, 1000);
}

followIfActive();
