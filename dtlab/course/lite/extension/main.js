// Runs before JupyterLite reads its settings, to fill in those that depend on the address.
{
  const element = document.getElementById("jupyter-config-data");
  const config = JSON.parse(element.textContent);
  const { editions, chinese, wheels, words } = config.dtlab;
  const root = new URL(config.baseUrl, location);
  const here = document.currentScript.src;

  // Students' work is filed under this name, so it must never change. One host may have two courses.
  const store = `dtlab ${root.pathname}`;
  const address = new URL(location);
  const path = address.searchParams.get("path") ?? localStorage.getItem(store) ?? Object.keys(editions)[0];
  address.searchParams.set("path", path);
  history.replaceState(null, "", address);
  const lang = chinese.some((folder) => path.startsWith(folder)) ? "zh" : "en";

  const kernel = Object.values(config.litePluginSettings)[0];
  kernel.loadPyodideOptions.packages.push(...wheels.map((wheel) => new URL(wheel, root).href));
  config.contentsStorageName = config.settingsStorageName = store;
  if (lang == "zh") config.settingsOverrides["@jupyterlab/translation-extension:plugin"] = { locale: "zh_CN" };
  element.textContent = JSON.stringify(config);

  const pyodide = new URL(kernel.pyodideUrl, location);
  const opens = { path, cell: new URLSearchParams(address.hash.slice(1)).get("cell-id") ?? "" };
  const site = { root, store, pyodide, editions, lang, words: words[lang], opens };

  let shared; // JupyterLite's own modules
  async function plugin() {
    const take = async (name) => (await Object.values(shared[name])[0].get())();
    const [{ IKernelSpecs }, { IDefaultDrive }, { INotebookTracker }, { Widget }] = await Promise.all(
      ["@jupyterlite/kernel", "@jupyterlab/services", "@jupyterlab/notebook", "@lumino/widgets"].map(take),
    );
    const [{ Files }, { giveDtlab }, { keepLessons }, { showBars }] = await Promise.all(
      ["files.js", "kernel.js", "lessons.js", "bar.js"].map((name) => import(new URL(name, here))),
    );
    return {
      id: "dtlab:lite",
      autoStart: true,
      requires: [IKernelSpecs, IDefaultDrive, INotebookTracker],
      async activate(app, specs, drive, notebooks) {
        const files = new Files(app.serviceManager.contents, drive, site);
        const pythons = new Map(); // by the kernel's id
        keepLessons(app, notebooks, files, site);
        showBars(app, notebooks, files, pythons, site, Widget);
        await app.activatePlugin("@jupyterlite/pyodide-kernel-extension:kernel");
        giveDtlab(specs, files, pythons, site);
      },
    };
  }

  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["dtlab-lite"] = {
    init: (scope) => (shared = scope),
    get: () => plugin().then((made) => () => ({ __esModule: true, default: made })),
  };
}
