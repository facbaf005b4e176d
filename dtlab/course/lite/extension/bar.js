// The line above a notebook: what Python is doing, and the way to carry work to another computer.

import { fromBase64, toBase64 } from "./files.js";

const STYLE = `
.dtlab-bar { display: flex; gap: 8px; align-items: center; min-height: 44px; padding: 0 10px; overflow: auto;
  font-size: var(--jp-ui-font-size1); color: var(--jp-ui-font-color1); background: var(--jp-layout-color2); }
.dtlab-bar [role=status] { flex: 1; }
.dtlab-bar button { flex: none; font: inherit; cursor: pointer; }
.dtlab-bar.quiet { min-height: 26px; } /* explorers need the room */
.dtlab-bar.busy { color: #000; background: var(--jp-warn-color3); }
.dtlab-bar.wrong { color: #000; background: var(--jp-error-color3); }`;

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

export function showBars(app, notebooks, files, pythons, site, Widget) {
  const { words } = site;
  document.head.append(make("style", { textContent: STYLE }));
  const documents = () => [...app.shell.widgets("main")].map((widget) => widget.context).filter(Boolean);
  const saveAll = () => Promise.allSettled(documents().filter((d) => d.model.dirty).map((d) => d.save()));

  notebooks.widgetAdded.connect((_, panel) => {
    const bar = new Widget();
    const line = make("span", { role: "status" });
    let python;

    function tell(news, mood = "") {
      line.textContent = news;
      bar.node.className = `lm-Widget dtlab-bar ${mood}`;
      panel.contentHeader.fit();
    }

    async function follow() {
      python = pythons.get(panel.sessionContext.session?.kernel?.id);
      take.disabled = bring.disabled = true;
      if (!python) return;
      tell(words.loading, "busy");
      try {
        await python.started;
      } catch (error) {
        console.error(error);
        return tell(words.failed.replace("{host}", site.pyodide.host), "wrong");
      }
      take.disabled = bring.disabled = false;
      const [ours, theirs] = [panel.model?.getMetadata("dtlab-exported"), site.editions[panel.context.path]];
      if (ours && theirs && ours != theirs) tell(words.changed);
      else tell(words.ready, "quiet");
    }

    async function takeAway() {
      await saveAll();
      const { zip } = await python.ask({ task: "take" });
      const href = URL.createObjectURL(new Blob([fromBase64(zip)], { type: "application/zip" }));
      make("a", { href, download: "dtlab-work.zip" }).click();
    }

    async function bringBack([file]) {
      await saveAll();
      const { news, refusal, files: changed } = await python.ask({ task: "bring", zip: await toBase64(file) });
      await Promise.all(documents().filter((d) => d.path in changed).map((d) => d.revert()));
      tell(refusal ?? news, refusal ? "wrong" : "");
    }

    function choose() {
      make("input", { type: "file", accept: ".zip", onchange: ({ target }) => bringBack(target.files) }).click();
    }

    const take = make("button", { textContent: words.take, onclick: takeAway, disabled: true });
    const bring = make("button", { textContent: words.bring, onclick: choose, disabled: true });
    bar.node.append(line, take, bring);
    tell(words.loading, "busy");
    panel.contentHeader.addWidget(bar);
    panel.sessionContext.kernelChanged.connect(follow);
    panel.sessionContext.statusChanged.connect(() => {
      if (python != pythons.get(panel.sessionContext.session?.kernel?.id)) follow(); // a restart
    });
    app.commands.commandExecuted.connect((_, { id }) => {
      if (/interrupt/.test(id) && panel.isVisible && panel.sessionContext.session?.kernel?.status == "busy")
        tell(words.unstoppable);
    });
    files.addEventListener("full", () => tell(words.unsaved, "wrong"));
  });
}
