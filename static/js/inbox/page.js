// The inbox's own page: the switch for desktop notices, and word of messages that have come since it was loaded.

(() => {
  const quietKey = `inbox:${document.querySelector("[data-inbox]").dataset.inbox}:quiet`;

  function noticeState() {
    if (!window.Notification || !navigator.locks) return "unavailable";
    if (Notification.permission === "denied") return "blocked";
    return Notification.permission === "granted" && !localStorage.getItem(quietKey) ? "on" : "off";
  }

  function showNoticeState() {
    for (const each of document.querySelectorAll("[data-notices]")) each.hidden = each.dataset.notices !== noticeState();
  }

  async function switchNotices() {
    if (noticeState() === "on") localStorage.setItem(quietKey, "true");
    else if ((await Notification.requestPermission()) === "granted") localStorage.removeItem(quietKey);
    showNoticeState();
    document.querySelector("button[data-notices]:not([hidden])")?.focus();
    document.dispatchEvent(new Event("inbox-notices-chosen"));
  }

  showNoticeState();
  for (const button of document.querySelectorAll("button[data-notices]")) button.addEventListener("click", switchNotices);
  document.addEventListener("inbox-status", ({ detail }) => {
    const notice = document.querySelector("[data-newer-than]");
    if (notice) notice.hidden = detail.newest <= Number(notice.dataset.newerThan);
  });
})();
