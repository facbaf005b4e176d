// Scrolls each lesson to "You stopped here" when it first comes to the front.
// A # in the address cannot do this: JupyterLab acts on it before the lesson is open.
{
  const BOOKMARK = "you-stopped-here"; // as in traces.py
  const seen = new WeakSet();

  // The cells above change size as they are drawn or run. Follow the note until the student takes over.
  function follow(note, panel) {
    const growth = new ResizeObserver(() => note.node.scrollIntoView({ block: "center" }));
    growth.observe(panel.content.viewportNode);
    for (const kind of ["wheel", "pointerdown", "keydown"])
      addEventListener(kind, () => growth.disconnect(), { capture: true, once: true });
  }

  async function goToBookmark(panel) {
    if (!panel?.content?.model?.cells || seen.has(panel)) return;
    seen.add(panel);
    await Promise.all([panel.context.ready, panel.revealed]);
    const note = panel.content.widgets.find((cell) => cell.model.id === BOOKMARK);
    if (!note) return;
    panel.setFragment(`#cell-id=${BOOKMARK}`);
    follow(note, panel);
  }

  const plugin = {
    id: "dtlab:bookmark",
    autoStart: true,
    activate({ shell, restored, commands }) {
      commands.commandExecuted.connect((_, { id }) => {
        const cell = id === "notebook:run-all-above" && shell.currentWidget.content.activeCell;
        if (cell?.model?.id === BOOKMARK) follow(cell, shell.currentWidget);
      });
      restored.then(() => {
        shell.currentChanged.connect(() => goToBookmark(shell.currentWidget));
        goToBookmark(shell.currentWidget);
      });
    },
  };

  // JupyterLab asks no more of an extension than these two functions, so nothing needs building.
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB.dtlab = { init() {}, get: async () => () => ({ __esModule: true, default: plugin }) };
}
