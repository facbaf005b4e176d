// The keys in a guess.
function onKey(event) {
  const guess = event.target.closest?.(".guess");
  if (!guess || event.isComposing) return; // there, Enter only ends a Chinese word
  const cell = guess.closest(".jp-Cell");
  const answer = guess.querySelector("details");
  const stop = () => (event.preventDefault(), event.stopImmediatePropagation());
  if (event.key === "Enter" && (event.shiftKey || event.target.matches("input"))) {
    stop(); // or Jupyter would run the cell again
    if (answer.open && event.shiftKey) cell?.nextElementSibling?.focus();
    answer.open = true;
  } else if (cell && (event.ctrlKey || event.metaKey) && event.key === "s") {
    stop(); // a text box hides its keys from Jupyter, so the browser would offer to save the page
    cell.dispatchEvent(new KeyboardEvent("keydown", event));
  }
}

if (!window.dtlabHearsGuesses) {
  window.dtlabHearsGuesses = true;
  window.addEventListener("keydown", onKey, true);
}
