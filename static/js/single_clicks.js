// By the second click of a double click, another post's button or the opposite one may lie under the pointer.

document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")?.form) event.preventDefault();
});
