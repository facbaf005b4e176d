// JupyterLite's Python, with the course's files around it. The other side is in kernel.py.

const CHANNEL = "dtlab";
const RUNS_CODE = ["execute_request", "comm_msg"];

export function giveDtlab(specs, files, pythons, site) {
  const create = specs.factories.get("python");
  // Under its usual name, a notebook opens here and in any other Jupyter with no question asked.
  const spec = { ...specs.specs.kernelspecs.python, name: "python3" };
  specs._specs.delete("python");
  specs.register({ spec, create: createWithFiles });

  async function createWithFiles(options) {
    let onReply;
    const held = []; // a cell is not done until what it wrote is stored
    const sendMessage = (message) => {
      if (message.header.msg_type == "execute_reply") held.push(message);
      else if (message.header.session != CHANNEL) options.sendMessage(message);
      else if (message.content.comm_id == CHANNEL) onReply(message.content.data);
    };
    const kernel = await create({ ...options, sendMessage });
    // A Python that cannot be loaded is never ready. It only writes to the log.
    const failure = new Promise((_, reject) => {
      kernel._logger = ({ payload }) => payload.level == "critical" && reject(Error(payload.data));
    });
    const unheard = await files.watch();
    kernel.disposed.connect(() => files.watchers.delete(unheard));

    const handle = kernel.handleMessage.bind(kernel);
    const send = (msg_type, data = {}) =>
      handle({ header: { msg_type, session: CHANNEL }, content: { comm_id: CHANNEL, target_name: CHANNEL, data } });

    async function start() {
      await Promise.race([kernel.ready, failure]);
      await send("kernel_info_request"); // so that whatever is printed next comes here
      const places = [new URL("dtlab/course.zip", site.root), options.location].map((p) => JSON.stringify(p));
      const code = `from dtlab.course.lite.kernel import start\nawait start(get_ipython(), ${places})`;
      const { status, evalue } = await kernel.executeRequest({ code });
      if (status != "ok") throw Error(evalue);
      await send("comm_open");
      await exchange();
    }

    async function exchange(task = {}) {
      const paths = [...unheard];
      unheard.clear();
      const replied = new Promise((resolve) => (onReply = resolve));
      await send("comm_msg", { files: await files.read(paths), lang: site.lang, ...task });
      const reply = await replied;
      await files.write(reply.files);
      return reply;
    }

    // One thing at a time, or a file could arrive in the middle of a cell.
    const started = start();
    let last = started;
    const inTurn = (work) => (last = last.catch(() => started).then(work));
    kernel.handleMessage = (request) =>
      inTurn(async () => {
        const runs = RUNS_CODE.includes(request.header.msg_type);
        if (runs && unheard.size) await exchange();
        await handle(request);
        if (runs) await exchange().catch(console.error); // the bar says that it was not stored
        held.splice(0).forEach(options.sendMessage);
      });
    pythons.set(options.id, { started, ask: (task) => inTurn(() => exchange(task)) });
    return kernel;
  }
}
