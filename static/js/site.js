// Behaviour that any page can ask for with a data attribute.

const RESUBMIT_MILLISECONDS = 5000;

document.addEventListener("click", async (event) => {
  const doubtful = event.target.closest("[data-confirm]");
  if (doubtful && !confirm(doubtful.dataset.confirm)) event.preventDefault();

  const copier = event.target.closest("[data-copy]");
  if (copier) {
    const field = document.getElementById(copier.dataset.copy);
    field.select();
    // Without HTTPS there is no clipboard, and the text stays selected instead.
    await navigator.clipboard?.writeText(field.value);
    copier.textContent = navigator.clipboard ? gettext("Copied") : gettext("Press Ctrl+C");
  }
});

document.addEventListener("change", (event) => {
  if (event.target.matches("[data-submits]")) event.target.form.requestSubmit();
});

// A double click would send the form twice, and make two of what it makes.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-once]")) return;
  if (event.timeStamp < Number(form.dataset.quietUntil)) event.preventDefault();
  else form.dataset.quietUntil = event.timeStamp + RESUBMIT_MILLISECONDS;
});
