// j and k move through the elements marked data-step; a page adds its own keys.

const steps = () => [...document.querySelectorAll("[data-step]")].filter((step) => !step.closest("[inert]"));

export function focusOn(step) {
  step?.focus({ preventScroll: true });
  (step?.closest("article") ?? step)?.scrollIntoView({ block: "nearest" });
}

export function currentStep() {
  const focused = document.activeElement;
  return focused.closest("[data-step]") ?? focused.closest("article")?.querySelector("[data-step]");
}

export function move(by) {
  const all = steps();
  const at = all.indexOf(currentStep());
  focusOn(at < 0 ? all.find((step) => step.getBoundingClientRect().top >= 0) : all[at + by]);
}

export function bindKeys(keys) {
  const actions = { j: () => move(1), k: () => move(-1), ...keys };
  document.addEventListener("keydown", (event) => {
    const typing = event.target.matches("textarea, select, input:not([type=checkbox])");
    const action = actions[event.key.toLowerCase()];
    if (!action || typing || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  });
}
