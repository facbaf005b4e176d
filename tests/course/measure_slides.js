// Goes through a lesson's slides in every state, and gives what a class could not read.
// `mostViews` may limit each explorer to that many, spread from its longest view to its shortest,
// and verdicts to the slide as it opens.
// It asks the browser what is on the screen, and knows nothing of how a slide is laid out.
async (mostViews) => {
  const SMALLEST = 18 - 0.05;
  const lesson = document.querySelector(".lesson");
  const bar = document.querySelector(".bar");
  const counter = bar.querySelector(".counter");
  const faults = new Set();
  const seen = new WeakSet();
  const words = new Set();
  const counts = { states: 0, views: 0, verdicts: 0 };
  const range = new Range();
  const LEFT_OUT = ".unspoken, .replaced, .elsewhere, .explorer > small, select, title, style, annotation, [hidden]";

  const all = (selector, root = lesson) => [...root.querySelectorAll(selector)];
  const visible = (selector, root) => all(selector, root).filter((each) => each.checkVisibility());
  const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const cells = () => visible(":scope > .cell");
  const fault = (what, node) => {
    const about = (node.alt || node.textContent).trim().slice(0, 40);
    faults.add(`slide ${parseInt(counter.textContent)}: ${what}: ${about}`);
  };

  function* textsIn(root) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) if (walker.currentNode.data.trim()) yield walker.currentNode;
  }

  const drawings = new Map();
  function drawingIn(image) {
    if (!drawings.has(image.src)) {
      const content = image.src.slice(image.src.indexOf(",") + 1);
      const bytes = image.src.includes(";base64,") && Uint8Array.from(atob(content), (c) => c.charCodeAt(0));
      const svg = image.dataset.tree ?? (bytes ? new TextDecoder().decode(bytes) : decodeURIComponent(content));
      const texts = [...svg.matchAll(/<text [^>]*font-size="([\d.]+)"[^>]*>([^<]+)/g)];
      const type = Math.min(...texts.map((text) => text[1]));
      drawings.set(image.src, { type, width: svg.match(/ width="(\d+)"/)[1], texts: texts.map((text) => text[2]) });
    }
    return drawings.get(image.src);
  }

  // The smallest words in a picture. A PNG must say how small they were drawn.
  function typeIn(image) {
    const png = { type: image.dataset.type, width: image.getAttribute("width") };
    const { type, width } = image.src.startsWith("data:image/svg") ? drawingIn(image) : png;
    return (type * image.getBoundingClientRect().width) / width;
  }

  function typeOf(element) {
    const size = parseFloat(getComputedStyle(element).fontSize);
    if (element instanceof SVGElement) return size * element.getScreenCTM().a;
    let scale = 1;
    for (let outer = element; outer; outer = outer.parentElement) scale *= scaleOf(outer);
    return size * scale;
  }

  let scales;
  function scaleOf(element) {
    if (!scales.has(element)) {
      const { transform, zoom, overflow } = getComputedStyle(element);
      scales.set(element, (transform == "none" ? 1 : new DOMMatrix(transform).a) * zoom);
      const clips = overflow != "visible" && element != document.body;
      if (clips && (element.scrollWidth > element.clientWidth + 1 || element.scrollHeight > element.clientHeight + 1))
        fault("scrolls", element);
    }
    return scales.get(element);
  }

  function measure() {
    counts.states++;
    scales = new Map();
    const floor = bar.getBoundingClientRect().top;
    const inks = [];
    function note(node, type, boxes) {
      seen.add(node);
      if (!(type >= SMALLEST)) fault(`${Math.floor(type)} px`, node);
      for (const { left, right, top, bottom } of boxes) {
        if (left < 0 || top < 0 || right > innerWidth || bottom > floor + 1) fault("cut off", node);
        const air = node.data ? 0.25 * (bottom - top) : 1; // a line's box is taller than its letters
        inks.push({ node, left: left + 1, right: right - 1, top: top + air, bottom: bottom - air });
      }
    }
    for (const cell of cells()) {
      for (const text of textsIn(cell)) {
        if (text.parentNode.matches("option, title") || !text.parentNode.checkVisibility()) continue;
        range.selectNode(text);
        words.add(text.data);
        note(text, typeOf(text.parentNode), range.getClientRects());
      }
      for (const thing of visible("img, input, select", cell))
        note(thing, thing.matches("img") ? typeIn(thing) : typeOf(thing), [thing.getBoundingClientRect()]);
    }
    if (!inks.length) fault("empty", counter);
    if (typeOf(counter) < SMALLEST) fault("small", counter);
    inks.sort((a, b) => a.top - b.top);
    inks.forEach((a, i) => {
      for (let j = i + 1, b; (b = inks[j])?.top < a.bottom; j++) {
        const meet = a.left < b.right && b.left < a.right;
        if (meet && a.node != b.node && !a.node.parentNode.closest("math")) fault("overlaps", a.node);
      }
    });
  }

  // A long table or a tree may be shown by a copy, so it is enough that its words were.
  function noneMissed(root) {
    const wanted = (element) => !element.closest(`${LEFT_OUT}, details:not([open]) > :not(summary)`);
    for (const text of textsIn(root)) {
      const copied = text.parentNode.closest("table, pre, ul, ol") && text.data.split("\n").every(wasShown);
      const listing = text.parentNode.closest(".cell > .highlight") && isTask(text.parentNode.closest(".cell"));
      if (!seen.has(text) && !copied && !listing && wanted(text.parentNode)) fault("never shown", text);
    }
    for (const image of all("img", root).filter((each) => !seen.has(each) && wanted(each))) {
      const texts = image.src.startsWith("data:image/svg") || image.dataset.tree ? drawingIn(image).texts : [];
      const plain = (text) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
      if (!texts.length || !texts.map(plain).every(wasShown)) fault("never shown", image);
    }
  }
  const wasShown = (line) => !line.trim() || words.has(line) || [...words].some((shown) => shown.includes(line));
  const withTasks = new Set(); // where code gives way to the question
  const isTask = (cell) => withTasks.has(cell);

  const sheet = () => counter.textContent.match(/· (\d+) \/ (\d+)/)?.slice(1).map(Number) ?? [1, 1];
  async function everySheet(check = () => {}) {
    await null; // the page notices a change
    while (sheet()[0] > 1) press("PageUp");
    for (measure(), check(); sheet()[0] < sheet()[1]; measure(), check()) press("PageDown");
  }

  async function viewsOf(screen) {
    const { views, controls } = JSON.parse(screen.closest(".explorer").previousElementSibling.dataset.recording);
    const packed = new Blob([Uint8Array.from(atob(views), (letter) => letter.charCodeAt(0))]);
    const [pieces, recipes] = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json();
    const predict = controls.findIndex(({ name }) => name == "predict");
    const viewsAt = (settings) => settings.map((setting) => recipes[setting].map((n) => pieces[n]).join(""));
    const told = new Set(viewsAt(Object.keys(recipes).filter((setting) => setting.split(",")[predict] != 1)));
    const each = [...new Set(viewsAt(Object.keys(recipes)))];
    const stride = mostViews ? Math.ceil(each.length / mostViews) : 1;
    const chosen = each.sort((a, b) => b.length - a.length).filter((_, i) => i % stride == 0);
    return chosen.map((view) => ({ view, isQuestion: !told.has(view) }));
  }

  // What stands between a small heading and its first explorer or exercise is the task.
  function taskOf(cell) {
    const task = [];
    while ((cell = cell.previousElementSibling) && !cell.querySelector(".explorer, .still, .blank, details")) {
      for (const part of all(".prose > *, .output :is(table, img)", cell).reverse()) {
        if (part.matches("h1, h2")) return [];
        if (!part.matches(LEFT_OUT)) task.push(part);
        if (part.matches("h3")) return task;
      }
    }
    return [];
  }
  const inSight = (part) =>
    part.matches("img")
      ? visible(":scope > :is(img, .tree)", part.parentNode).length
      : part.checkVisibility() && part.innerText.trim();
  function staysWith(doing) {
    const task = taskOf(doing.closest(".cell"));
    return () => task.filter((part) => !inSight(part)).forEach((part) => fault("parted from its task", part));
  }

  async function everyView(screen) {
    const together = staysWith(screen);
    const opened = new Set();
    for (const { view, isQuestion } of await viewsOf(screen)) {
      counts.views++;
      screen.innerHTML = view.replaceAll("<img ", '<img loading="lazy" '); // painting is the slow part
      await everySheet(together);
      if (isQuestion && sheet()[1] > 1) fault("the class cannot see all that it is to vote on", screen);
      for (const fold of all("details:not([open])", screen)) {
        if (opened.has(fold.innerHTML)) continue;
        opened.add(fold.innerHTML);
        fold.open = true;
        await everySheet();
      }
      noneMissed(screen);
    }
  }

  async function everyVerdict(form, check) {
    const told = form.querySelector("[role=status]");
    all("fieldset", form).forEach((round) => (round.disabled = false)); // the form at its tallest
    for (const [, html] of [...Object.values(JSON.parse(form.closest("[data-exercise]").dataset.exercise).said), []]) {
      counts.verdicts++;
      told.innerHTML = html ?? "";
      await null;
      measure(), check?.();
      if (html && !told.checkVisibility()) fault("a verdict is out of sight", told);
    }
  }

  const steps = () => all("[name=step]").map((slider) => slider.value);
  const state = () => counter.textContent + cells().map((cell) => cell.innerText) + steps();
  const playing = new Map(); // each explorer's screen, and its slide
  for (let before, slide, presses = 0; before != (before = state()); presses++) {
    if (presses > 900) throw Error("The slides never end");
    measure();
    const arrived = slide != (slide = location.hash);
    const doing = visible(".explorer, .still, .answer, .blank");
    if (doing.length) cells().forEach((cell) => withTasks.add(cell));
    if (arrived) doing.forEach((each) => staysWith(each)());
    const asking = visible(".prose").find((text) => text.innerHTML.includes("<!-- on the slide:"));
    if (arrived && asking && visible("input, select, summary").length && !visible("table, .tree").length)
      fault("lacks what it asks for", asking);
    for (const screen of visible(".screen")) playing.set(screen, slide);
    if (arrived || mostViews == null)
      for (const form of visible(".answer > button").map((check) => check.form))
        await everyVerdict(form, arrived ? staysWith(form) : null);
    press("PageDown");
  }
  // Then backwards, for the folds that only a click opens, and the views that only a control reaches.
  for (let before; before != (before = location.hash); press("ArrowUp")) {
    for (const fold of visible("details:not([open])").filter((each) => !each.closest(".screen"))) {
      fold.open = true;
      await everySheet();
    }
    for (const [screen] of [...playing].filter(([, slide]) => slide == location.hash)) {
      visible(".prose > details[open]").forEach((fold) => (fold.open = false));
      await everyView(screen);
    }
  }
  all(":scope > .cell > :not(:has(.explorer))").forEach(noneMissed);
  return { faults: [...faults], ...counts };
}
