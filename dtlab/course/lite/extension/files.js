// The files that this browser stores, as bytes. Python sends and takes those in base64.

export const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

export function toBase64(content) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.readAsDataURL(new Blob([content]));
  });
}

// JupyterLite would take any CSV for UTF-8, and spoil one that Chinese Excel saved.
function modelOf(path, base64) {
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(fromBase64(base64));
    if (/\.(png|jpe?g|gif|pdf)$/i.test(path)) throw TypeError();
    if (!path.endsWith(".ipynb")) return { type: "file", format: "text", content: text };
    return { type: "notebook", format: "json", content: JSON.parse(text.trim()) };
  } catch {
    return { type: "file", format: "base64", content: base64 };
  }
}

export class Files extends EventTarget {
  constructor(contents, drive, site) {
    super();
    this.drive = drive;
    this.watchers = new Set(); // for each Python, the paths that it has yet to hear of
    const otherTabs = new BroadcastChannel(site.store);
    const note = (path) => this.watchers.forEach((paths) => paths.add(path));
    otherTabs.onmessage = ({ data }) => note(data);
    drive.fileChanged.connect((_, { oldValue, newValue }) => {
      for (const path of [oldValue?.path, newValue?.path].filter(Boolean)) {
        note(path);
        otherTabs.postMessage(path);
      }
    });

    const save = drive.save.bind(drive);
    drive.save = async (path, model) => {
      // With no name to go by, the drive leaves an upload's bytes alone.
      if (model.format == "base64" && !model.chunk) model = modelOf(path, model.content);
      else if (model.chunk && !path.endsWith(".ipynb")) model = { ...model, name: undefined };
      try {
        return await save(encodeURIComponent(path), model);
      } catch (error) {
        this.dispatchEvent(new Event("full"));
        throw error;
      }
    };
  }

  async watch() {
    const paths = new Set();
    this.watchers.add(paths);
    (await (await this.drive.storage).keys()).forEach((path) => paths.add(path));
    return paths;
  }

  // Each file's bytes and date, or null if it is gone.
  async read(paths) {
    const found = {};
    for (const path of paths) {
      const model = await this.drive.get(encodeURIComponent(path), { content: true }).catch(() => null);
      if (model?.type == "directory") continue;
      const text = model?.format == "json" ? JSON.stringify(model.content, null, 1) : model?.content;
      const bytes = model && (model.format == "base64" ? text : await toBase64(text ?? ""));
      found[path] = model && [bytes, Date.parse(model.last_modified) / 1000];
    }
    return found;
  }

  async write(files) {
    for (const [path, content] of Object.entries(files)) {
      if (content == null) await this.drive.delete(encodeURIComponent(path));
      else {
        await this.makeFolder(path.split("/").slice(0, -1).join("/"));
        await this.drive.save(path, { format: "base64", content });
      }
    }
  }

  async makeFolder(path) {
    if (!path || (await this.drive.get(encodeURIComponent(path)).catch(() => null))) return;
    const above = path.split("/").slice(0, -1).join("/");
    await this.makeFolder(above);
    const made = await this.drive.newUntitled({ path: above, type: "directory" });
    await this.drive.rename(made.path, path);
  }
}
