// Keeps the masthead's count true, and shows desktop notices. Tabs share the count, and one of them shows the notices.

(() => {
  const SECONDS_BETWEEN_CHECKS = 5;
  const SECONDS_TO_ANSWER = 15;
  const NOTICES_REMEMBERED = 50;
  const link = document.querySelector("[data-inbox]");
  const ticker = new URL("ticker.js", document.currentScript.src);
  const prefix = `inbox:${link.dataset.inbox}:`;
  let isSignedOut = false;
  let isAnnouncer = false;
  let hasVolunteered = false;

  const recall = (name) => JSON.parse(localStorage.getItem(prefix + name));
  const remember = (name, value) => localStorage.setItem(prefix + name, JSON.stringify(value));
  const wantsNotices = () => window.Notification?.permission === "granted" && !recall("quiet");

  function show(status) {
    if (!status) return;
    link.querySelector("[data-unread]").textContent = status.label;
    link.querySelector(".unread").hidden = !status.unread;
    document.dispatchEvent(new CustomEvent("inbox-status", { detail: status }));
  }

  function announce(notices) {
    const shown = recall("noticed") ?? [];
    const fresh = notices.filter(({ id }) => !shown.includes(id));
    if (fresh.length) remember("noticed", [...shown, ...fresh.map(({ id }) => id)].slice(-NOTICES_REMEMBERED));
    for (const { id, title, body, url } of fresh) {
      const notice = new Notification(title, { body, tag: prefix + id });
      notice.addEventListener("click", () => {
        open(url); // in a new tab, since this one may hold something half typed
        notice.close();
      });
    }
  }

  async function check() {
    if (isSignedOut) return;
    const withNotices = isAnnouncer && wantsNotices();
    const options = { headers: { Accept: "application/json" }, signal: AbortSignal.timeout(1000 * SECONDS_TO_ANSWER) };
    try {
      const response = await fetch(`${link.pathname}status/${withNotices ? "?notices" : ""}`, options);
      isSignedOut = response.status === 401 && !isAnnouncer;
      if (!response.ok) return;
      const { notices, ...status } = await response.json();
      remember("status", { ...status, at: Date.now() });
      show(status);
      announce(notices);
    } catch {
      // The site is out of reach, and the next check tries again.
    }
  }

  // The tab that holds the lock is the announcer. When it closes, the lock goes to the next.
  function volunteer() {
    if (hasVolunteered || !wantsNotices()) return;
    hasVolunteered = true;
    navigator.locks.request(`${prefix}announcer`, () => {
      isAnnouncer = true;
      new Worker(ticker).addEventListener("message", () => wantsNotices() && check());
      return new Promise(() => {});
    });
  }

  function refresh() {
    volunteer();
    const age = Math.abs(Date.now() - (recall("status")?.at ?? 0));
    if (!document.hidden && age > 1000 * (SECONDS_BETWEEN_CHECKS - 1)) check();
  }

  show(recall("status"));
  if (location.pathname === link.pathname) check();
  else refresh();
  setInterval(refresh, 1000 * SECONDS_BETWEEN_CHECKS);
  document.addEventListener("visibilitychange", refresh);
  document.addEventListener("inbox-notices-chosen", volunteer);
  addEventListener("storage", ({ key }) => key === `${prefix}status` && show(recall("status")));
})();
