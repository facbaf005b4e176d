// JupyterLab takes the arrows, Enter and letters for itself, even from a menu or a button.
// Inside an explorer, plain keys go to the control; Shift+Enter and its like still go to Jupyter.
function claim(event) {
  const plain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.key === "Escape");
  if (event.target.closest?.(".dtlab-explorer")) {
    event.target.toggleAttribute("data-lm-suppress-shortcuts", plain);
  }
}

function render() {
  window.dtlabKeys ??= claim;
  window.addEventListener("keydown", window.dtlabKeys, true);
}

export default { render };
