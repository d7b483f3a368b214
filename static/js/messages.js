// Django's catalog, which every page loads first, has `gettext` and `ngettext`.

// Puts values into a translated message's %(fields)s.
export const fill = (message, values) => interpolate(message, values, true);

export const markName = (mark) =>
  ({ confirmed: gettext("Confirmed"), disputed: gettext("Disputed"), false: gettext("False") })[mark] ?? "";
