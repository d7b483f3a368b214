// Single-key shortcuts for the desk's pages.

export const ANSWER_KEYS = { 0: "0", 1: "1", 2: "2", 3: "3", c: "cant_tell", s: "skip" };

// `actions` maps a key, in lower case, to what it does.
export function onKeys(actions) {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (event.target.closest("textarea, input") || document.querySelector("dialog[open]")) return;
    // An arrow on a closed drop-down would choose the next grade, and so save it.
    if (event.target.matches("select") && /^Arrow(Up|Down)$/.test(event.key) && event.target.showPicker) {
      event.preventDefault();
      return event.target.showPicker();
    }
    // By place as well as by sign, for keyboards whose digits need Shift and for Chinese input methods.
    const digit = event.shiftKey ? null : event.code.match(/^Digit([0-3])$/)?.[1];
    const action = actions[digit ?? event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    // A key that is held down must not grade posts unseen.
    if (!event.repeat) action();
  });
}

export function answerKeys(answer) {
  return Object.fromEntries(Object.entries(ANSWER_KEYS).map(([key, value]) => [key, () => answer(value)]));
}
