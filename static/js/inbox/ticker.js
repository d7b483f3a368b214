// A hidden tab's own timers fire about once a minute, and that is when a desktop notice matters most. A worker's do not slow.

const SECONDS_BETWEEN_CHECKS = 4;

postMessage("tick");
setInterval(() => postMessage("tick"), 1000 * SECONDS_BETWEEN_CHECKS);
