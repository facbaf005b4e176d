// Scrolls each lesson to "You stopped here" when it first comes to the front.
// A # in the address cannot do this: JupyterLab acts on it before the lesson is open.
{
  const BOOKMARK = "you-stopped-here"; // as in traces.py
  const seen = new WeakSet();

  async function goToBookmark(panel) {
    if (!panel?.content?.model?.cells || seen.has(panel)) return;
    seen.add(panel);
    await Promise.all([panel.context.ready, panel.revealed]);
    const note = panel.content.widgets.find((cell) => cell.model.id === BOOKMARK);
    if (!note) return;
    panel.setFragment(`#cell-id=${BOOKMARK}`);
    // The cells above grow as they are drawn. Follow the note until the student takes over.
    const growth = new ResizeObserver(() => note.node.scrollIntoView({ block: "center" }));
    growth.observe(panel.content.viewportNode);
    for (const kind of ["wheel", "pointerdown", "keydown"])
      addEventListener(kind, () => growth.disconnect(), { capture: true, once: true });
  }

  const plugin = {
    id: "dtlab:bookmark",
    autoStart: true,
    activate({ shell, restored }) {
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
