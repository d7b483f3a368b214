// Behaviour that any page can ask for with a data attribute.

document.addEventListener("click", async (event) => {
  const doubtful = event.target.closest("[data-confirm]");
  if (doubtful && !confirm(doubtful.dataset.confirm)) event.preventDefault();

  const copier = event.target.closest("[data-copy]");
  if (copier) {
    const field = document.getElementById(copier.dataset.copy);
    field.select();
    // Without HTTPS there is no clipboard, and the text stays selected instead.
    await navigator.clipboard?.writeText(field.value);
    copier.textContent = navigator.clipboard ? "Copied" : "Press Ctrl+C";
  }
});

document.addEventListener("change", (event) => {
  if (event.target.matches("[data-submits]")) event.target.form.requestSubmit();
});
