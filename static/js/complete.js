// Makes a search box a combobox that offers words, accounts and events. Without this it is a plain search box.

import { fill, markName } from "./messages.js";

const PAUSE_MILLISECONDS = 60;

function enhance(input) {
  const box = input.closest(".search-box");
  const list = box.querySelector("[role=listbox]");
  const status = box.querySelector("[role=status]");
  let choices = [];
  let active = -1;
  let timer, request;

  input.role = "combobox";
  input.autocomplete = "off";
  input.ariaAutoComplete = "list";
  input.ariaExpanded = "false";
  input.setAttribute("aria-controls", list.id);

  function option(choice, place) {
    const item = Object.assign(document.createElement("li"), { id: `${list.id}-${place}`, role: "option" });
    item.append(Object.assign(document.createElement("bdi"), { textContent: choice.label }));
    if (choice.note) item.append(" ", Object.assign(document.createElement("small"), { textContent: choice.note }));
    item.addEventListener("click", () => take(choice));
    return item;
  }

  function show(found) {
    choices = found;
    list.replaceChildren(...choices.map(option));
    list.hidden = !choices.length;
    input.ariaExpanded = String(!list.hidden);
    const count = choices.length;
    status.textContent = count ? fill(ngettext("%(count)s suggestion", "%(count)s suggestions", count), { count }) : "";
    activate(-1);
  }

  function activate(place) {
    active = place;
    [...list.children].forEach((item, each) => (item.ariaSelected = String(each === place)));
    if (place < 0) return input.removeAttribute("aria-activedescendant");
    input.setAttribute("aria-activedescendant", list.children[place].id);
    list.children[place].scrollIntoView({ block: "nearest" });
  }

  function close() {
    stopAsking();
    show([]);
  }

  function stopAsking() {
    clearTimeout(timer);
    request?.abort();
  }

  function take(choice) {
    close();
    if (choice.url) return location.assign(choice.url);
    input.value = choice.q;
    input.form.requestSubmit();
  }

  async function ask() {
    request = new AbortController();
    try {
      const address = `${input.dataset.completes}?${new URLSearchParams({ q: input.value })}`;
      const response = await fetch(address, { signal: request.signal });
      show(response.ok ? choicesIn(await response.json()) : []);
    } catch (error) {
      if (error.name !== "AbortError") show([]);
    }
  }

  function askSoon() {
    stopAsking();
    activate(-1);
    timer = setTimeout(ask, PAUSE_MILLISECONDS);
  }

  // While an input method composes Chinese, the letters are not the search and the keys are its own.
  input.addEventListener("input", (event) => event.isComposing || askSoon());
  input.addEventListener("compositionend", askSoon);
  input.addEventListener("blur", close);
  input.form.addEventListener("submit", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // or the box would close before the click
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const places = choices.length + 1; // the typed text is one of them
    if (step && list.hidden) askSoon();
    else if (step) activate(((active + 1 + step + places) % places) - 1);
    else if (event.key === "Enter" && active >= 0) take(choices[active]);
    else if (event.key === "Escape" && !list.hidden) close();
    else return;
    event.preventDefault();
  });
}

function choicesIn({ words, accounts, events }) {
  return [
    ...words.map((q) => ({ q, label: q })),
    ...accounts.map(({ q, name }) => ({ q, label: q, note: name || gettext("Account") })),
    ...events.map(({ url, headline, mark }) => ({ url, label: headline, note: eventNote(mark) })),
  ];
}

document.querySelectorAll("[data-completes]").forEach(enhance);

function eventNote(mark) {
  return mark ? fill(gettext("Event, marked %(mark)s"), { mark: markName(mark).toLowerCase() }) : gettext("Event");
}
