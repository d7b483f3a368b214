// The box that ticks every query.

document.addEventListener("change", ({ target }) => {
  if (target.id !== "tick-all") return;
  for (const box of target.form.querySelectorAll("[name=queries]")) box.checked = target.checked;
});
