// A lesson reopens as the student left it. With a server, server.py and traces.py do the same.

const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";
const RUN = "dtlab-run";
const BOOKMARK = "you-stopped-here";
const GUESS_BOX = /<input size="20" disabled(?: value="[^"]*")?>/;
const joined = (text) => [text ?? ""].flat().join("");
const escaped = (text) => String(text).replace(/[&<>"]/g, (letter) => `&#${letter.charCodeAt(0)};`);

function asSaved(notebook) {
  notebook.cells = notebook.cells.filter((cell) => cell.id != BOOKMARK);
  for (const { data } of notebook.cells.flatMap((cell) => cell.outputs ?? []))
    if (data?.["text/html"]) delete data[WIDGET_VIEW]; // it would show "model not found"
}

function asOpened(notebook, { stills = {}, guesses = {} }) {
  asSaved(notebook);
  for (const cell of notebook.cells) {
    let place = 0;
    for (const output of cell.outputs ?? []) {
      const still = stills[output.metadata?.dtlab?.kept];
      if (still) [output.data, cell.metadata.trusted] = [still, false];
      const html = joined(output.data?.["text/html"]);
      const typed = GUESS_BOX.test(html) && guesses[`${cell.id} ${++place}`];
      if (typed) output.data["text/html"] = html.replace(GUESS_BOX, () => `<input size="20" disabled value="${escaped(typed)}">`);
    }
  }
}

// bookmark.js scrolls to it. `wanted` is the id of a cell to which a link leads.
function addNote(cells, wanted, words) {
  const linked = cells.findIndex((cell) => cell.id == wanted);
  let place = linked > 0 ? linked : cells.findLastIndex((cell) => cell.metadata[RUN] == "last") + 1;
  if (!place) return;
  if (joined(cells[place]?.source).includes('class="after-guess"')) place++;
  const source = `<div class="alert alert-info">${linked > 0 ? words.linked : words.stopped}</div>`;
  cells.splice(place, 0, { id: BOOKMARK, cell_type: "markdown", metadata: { editable: false }, source });
}

function noteRuns({ sessionContext, content }) {
  sessionContext.kernelChanged.connect((_, { newValue: kernel }) =>
    kernel?.anyMessage.connect((_, { msg, direction }) => {
      if (direction != "send" || msg.header.msg_type != "execute_request") return;
      for (const cell of content.model.cells) {
        if (cell.id == msg.metadata.cellId) cell.setMetadata(RUN, "last");
        else if (cell.getMetadata(RUN) == "last") cell.setMetadata(RUN, "earlier");
      }
    }),
  );
}

// JupyterLab calls a document saved even if it changed meanwhile, and the last keys would be lost.
function saveAgain(_, { model, saveState }) {
  let changed;
  model.contentChanged.connect(() => (changed = true));
  saveState.connect((_, state) => {
    if (state == "started") changed = false;
    else if (changed) model.dirty = true;
  });
}

export function keepLessons(app, notebooks, files, site) {
  const { contents } = app.serviceManager;
  const [get, save] = [contents.get.bind(contents), contents.save.bind(contents)];

  async function progressBeside(path) {
    const { content } = await get(path.replace(/[^/]*$/, ".dtlab-progress.json"), { content: true });
    return JSON.parse(content);
  }

  contents.get = async (path, options) => {
    const model = await get(path, options);
    if (options?.type != "notebook" || !model.content?.cells) return model;
    asOpened(model.content, await progressBeside(path).catch(() => ({})));
    addNote(model.content.cells, path == site.opens.path && site.opens.cell, site.words);
    if (path == site.opens.path) site.opens = {};
    return model;
  };
  contents.save = (path, model) => {
    if (model.type == "notebook" && model.content?.cells) asSaved(model.content);
    return save(path, model);
  };

  for (const kind of ["Notebook", "Editor"]) app.docRegistry.addWidgetExtension(kind, { createNew: saveAgain });
  notebooks.widgetAdded.connect((_, panel) => panel.context.path in site.editions && noteRuns(panel));

  // JupyterLite forgets what was open, so the address and the browser are told.
  notebooks.currentChanged.connect((_, panel) => {
    const remember = () => {
      localStorage.setItem(site.store, panel.context.path);
      history.replaceState(null, "", `?path=${encodeURIComponent(panel.context.path)}`);
    };
    panel?.context.ready.then(remember);
    panel?.context.pathChanged.connect(remember);
  });
}
