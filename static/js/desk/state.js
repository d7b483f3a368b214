// What the server put into the page for its scripts.

export const state = JSON.parse(document.getElementById("desk-state").textContent);
