// For pages that keep themselves up to date: asking the site every few seconds, and saying so when that fails.

const SECONDS_BETWEEN_CHECKS = 4;
const SECONDS_IN_THE_BACKGROUND = 30;
const SECONDS_TO_ANSWER = 15;

export const ask = (address, accept) =>
  fetch(address, { headers: { Accept: accept }, signal: AbortSignal.timeout(1000 * SECONDS_TO_ANSWER) });

export function showTrouble(kind) {
  for (const notice of document.querySelectorAll("[data-trouble]")) notice.hidden = notice.dataset.trouble !== kind;
}

// The answer, or null once the page says why there is none. Asking for JSON brings a 401 in place of the sign-in page.
export async function askAgain(address) {
  const response = await ask(address, "application/json");
  showTrouble(response.ok ? null : response.status === 401 ? "signed-out" : "offline");
  return response.ok ? response : null;
}

export function keepAsking(check) {
  let timer = setTimeout(run, 1000 * SECONDS_BETWEEN_CHECKS);

  async function run() {
    clearTimeout(timer);
    timer = setTimeout(run, 1000 * (document.hidden ? SECONDS_IN_THE_BACKGROUND : SECONDS_BETWEEN_CHECKS));
    await check().catch(() => showTrouble("offline"));
  }

  document.addEventListener("visibilitychange", run);
  for (const change of ["online", "offline"]) addEventListener(change, run);
}
