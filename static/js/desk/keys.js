// Single-key shortcuts for the desk's pages.

export const ANSWER_KEYS = { 0: "0", 1: "1", 2: "2", 3: "3", c: "cant_tell", s: "skip" };

// `actions` maps a key, in lower case, to what it does.
export function onKeys(actions) {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (event.target.closest("textarea, input, option") || document.querySelector("dialog[open], [inert]")) return;
    if (event.repeat && event.key === "Enter") return event.preventDefault(); // it would press a button again and again
    if (event.target.matches("select") && /^Arrow(Up|Down)$/.test(event.key) && event.target.showPicker) {
      event.preventDefault();
      return event.target.showPicker();
    }
    // By position as well as by sign, for keyboards whose digits need Shift and for Chinese input methods.
    const digit = event.shiftKey ? null : event.code.match(/^Digit([0-3])$/)?.[1];
    const action = actions[digit ?? event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    // A key that is held down must not grade posts unseen.
    if (!event.repeat) action();
  });
}

// Calls `chosen(select)` for a choice from a drop-down's open list. Browsers also change a closed drop-down on the
// wheel, on a letter and on many keys, each browser on others. Any such change goes to `slipped(select)`, to be put back.
export function onChoice(form, chosen, slipped) {
  let slipping = false;
  for (const kind of ["keydown", "keypress", "keyup", "wheel"]) {
    const watch = ({ target, key }) => {
      slipping = target.matches("select") && key !== "Enter" && kind !== "keyup";
      if (slipping) setTimeout(() => (slipping = false));
    };
    form.addEventListener(kind, watch, { passive: true });
  }
  form.addEventListener("change", ({ target }) => target.matches("select") && (slipping ? slipped : chosen)(target));
}

// Only for the answers that the page offers: a sample may ask for 0 and 1 alone.
export function answerKeys(answer) {
  const offered = Object.entries(ANSWER_KEYS).filter(([, value]) => document.querySelector(`:is(option, button)[value="${value}"]`));
  return Object.fromEntries(offered.map(([key, value]) => [key, () => answer(value)]));
}
