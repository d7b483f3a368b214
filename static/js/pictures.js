// The server answers 202 while it fetches a picture. This asks until it is there, takes away what never comes, and
// shows a picture large when it is clicked.

const FIRST_WAIT_MS = 200;
const LONGEST_WAIT_MS = 4000;
const PLACE_KEPT_MS = 3000;
const GIVE_UP_MS = 60000;
const PENDING = 202;

const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
const statusOf = (address) =>
  fetch(address, { method: "HEAD", redirect: "manual" }).then((reply) => reply.status, () => PENDING);

async function keepAsking(image) {
  const frame = image.closest("[data-picture]");
  if (!frame || frame.classList.contains("pending")) return;
  const address = image.getAttribute("src");
  let status = "retried" in image.dataset ? 0 : PENDING;
  frame.classList.add("pending");
  for (let wait = FIRST_WAIT_MS, waited = 0; status === PENDING && waited < GIVE_UP_MS && image.isConnected; ) {
    await pause(wait);
    status = await statusOf(address);
    waited += wait;
    wait = Math.min(wait * 1.3, LONGEST_WAIT_MS);
    frame.classList.toggle("absent", waited > PLACE_KEPT_MS);
  }
  frame.classList.remove("pending");
  frame.classList.toggle("absent", status !== 200);
  if (status !== 200) return;
  image.dataset.retried = "";
  image.src = `${address}?again`;
}

function enlarge(link) {
  const dialog = Object.assign(document.createElement("dialog"), { className: "enlarged", ariaLabel: gettext("Picture") });
  const { alt } = link.querySelector("img");
  const close = Object.assign(document.createElement("button"), { type: "button", textContent: gettext("Close") });
  const caption = Object.assign(document.createElement("p"), { textContent: alt, dir: "auto" });
  dialog.append(close, Object.assign(new Image(), { src: link.href, alt: "" }), caption);
  dialog.addEventListener("click", (event) => event.target === caption || dialog.close());
  dialog.addEventListener("keydown", (event) => event.stopPropagation()); // the page's keys grade posts
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

document.addEventListener("error", ({ target }) => target instanceof HTMLImageElement && keepAsking(target), true);
for (const image of document.images) {
  if (image.complete && image.currentSrc && !image.naturalWidth) keepAsking(image);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-enlarge]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  enlarge(link);
});
