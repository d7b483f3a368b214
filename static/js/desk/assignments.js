const all = document.getElementById("tick-all");

if (all) {
  all.hidden = false;
  all.addEventListener("change", () => {
    for (const box of all.form.querySelectorAll("[name=queries]")) box.checked = all.checked;
  });
}
