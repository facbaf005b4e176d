// Runs once for each explorer that appears. `this` is an element inside it.
const EXPLORER = ".dtlab-explorer";
const showControls = (explorer) => explorer.scrollIntoView({ block: "start" });

// After Shift+Enter, Jupyter scrolls to the next cell, and the controls go out of sight.
const shown = this.closest(EXPLORER);
const cell = this.closest(".jp-Cell");
if (cell?.nextElementSibling?.matches(".jp-mod-active")) setTimeout(showControls, 250, shown);

function onKey(event) {
  const explorer = event.target.closest?.(EXPLORER);
  const cell = event.target.closest?.(".jp-Cell");
  const command = event.ctrlKey || event.metaKey;
  const stop = () => (event.preventDefault(), event.stopImmediatePropagation());
  const used = cell?.querySelector(`${EXPLORER}[data-used]`);
  if (event.key === "Enter" && event.shiftKey && (explorer || (used && event.target === cell))) {
    stop(); // go on to the next cell, without running this one again
    used?.removeAttribute("data-used");
    cell.focus({ preventScroll: true });
    const down = { key: "ArrowDown", code: "ArrowDown", keyCode: 40, bubbles: true };
    setTimeout(() => cell.dispatchEvent(new KeyboardEvent("keydown", down)), 50);
  } else if (command && /^[zy]$/i.test(event.key) && (explorer || (used && event.target === cell))) {
    event.stopImmediatePropagation(); // or Jupyter would undo the cell's code
    if (event.target.matches("textarea, .widget-text input")) return;
    stop();
    const again = event.shiftKey || /y/i.test(event.key);
    (explorer ?? used).querySelector(again ? ".dtlab-redo" : ".dtlab-undo")?.click();
  } else if (explorer) {
    // JupyterLab takes the arrows, Enter and letters for itself, even from a menu or a button.
    const plain = !(event.shiftKey || command || event.key === "Escape");
    event.target.toggleAttribute("data-lm-suppress-shortcuts", plain);
    explorer.setAttribute("data-used", "");
  }
}

function onClick(event) {
  const explorer = event.target.closest?.(EXPLORER);
  explorer?.setAttribute("data-used", "");
  if (event.target.closest?.(".dtlab-afresh")) setTimeout(showControls, 250, explorer);
}

if (!window.dtlabListens) {
  window.dtlabListens = true;
  window.addEventListener("keydown", onKey, true);
  window.addEventListener("click", onClick, true);
}
