// Takes the parts of a lesson apart into blocks, which a slide may place anywhere, and measures them.
// The page stays as it is: a block that must differ on a slide gets stand-ins, which only slides show.

const ROOM = { width: 1248, height: 664, units: 24, gap: 12 }; // a column is some units wide
const NARROWEST_TEXT = 6; // units
const MOST_WRAPPING = { pre: 1, table: 1.6 }; // how many times taller a column may make them
const TOO_WIDE = 1e6; // the height of a block in a column that cannot hold it
const KEY_HEIGHT = 50; // under a tree. An explorer's controls may take twice as much.
const FIGURE_TYPE = 40 / 3; // matplotlib's 10 points, for a picture that does not say
const LEFT_OUT = ".unspoken, .replaced, .elsewhere, .explorer > small, [hidden], style, script";
const WHOLE_LINES = "div, p, pre, table, ul, ol, blockquote, details, summary, figure, figcaption, form, img, h4";

const pixels = (units) => (units * (ROOM.width + ROOM.gap)) / ROOM.units - ROOM.gap;
const standIns = new WeakMap();
const sizes = new Map(); // by what a block holds, since an explorer's views share much

function svgIn(image) {
  const [, base64, content] = image.src.match(/^data:image\/svg\+xml(;base64)?,(.*)/s) ?? [];
  if (!base64) return decodeURIComponent(content ?? "");
  return new TextDecoder().decode(Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0)));
}

// As large as its smallest words need.
function legible(image) {
  const svg = svgIn(image);
  const room = { width: ROOM.width, height: ROOM.height - (image.closest(".screen") ? 3 : 1) * KEY_HEIGHT };
  const trees = closerTree(svg, image.alt, room);
  if (trees.length) return trees;
  const types = [...svg.matchAll(/<text [^>]*font-size="([\d.]+)"/g)].map(([, size]) => size);
  const type = types.length ? Math.min(...types) : (image.dataset.type ?? FIGURE_TYPE);
  const [, across, down] = svg.match(/viewBox="\S+ \S+ ([\d.]+) ([\d.]+)"/) ?? [];
  const asked = Number(image.getAttribute("width")) || image.naturalWidth || across;
  const width = (types.length && across ? across : asked) * (TYPE / type);
  const shape = across ? across / down : image.naturalWidth / image.naturalHeight;
  const tooLarge = width > room.width || width / shape > room.height;
  if (tooLarge && image.dataset.tree) return closerTree(image.dataset.tree, image.alt, room); // one of Graphviz's
  image.classList.add("picture");
  image.style.setProperty("--legible", `${Math.ceil(width)}px`);
  image.style.setProperty("--shape", shape);
  return [image];
}

// A long table, list or program, in pieces that can stand side by side or on different sheets.
function inPieces(block) {
  const isCode = block.matches("pre");
  const holder = (whole) => whole.querySelector(":scope > :is(tbody, code)") ?? whole;
  const lines = isCode ? holder(block).innerHTML.trimEnd().split("\n") : [...holder(block).children];
  if (lines.length < 2 || (lines.length < 18 && block.textContent.length < 600)) return [block];
  const tall = measured([block])[0].heights[ROOM.units];
  if (tall < 0.85 * ROOM.height || tall == TOO_WIDE) return [block];
  const each = Math.ceil(lines.length / Math.ceil(tall / (0.7 * ROOM.height)));
  return Array.from({ length: Math.ceil(lines.length / each) }, (_, i) => {
    const [piece, some] = [block.cloneNode(true), lines.slice(i * each, (i + 1) * each)];
    holder(piece).innerHTML = isCode ? some.join("\n") : some.map((line) => line.outerHTML).join("");
    if (piece.matches("ol")) piece.start += i * each;
    return piece;
  });
}

function isWrapper(element) {
  const hasWords = [...element.childNodes].some((node) => node.nodeType == Node.TEXT_NODE && node.data.trim());
  if (hasWords || parseFloat(element.style.marginLeft)) return false; // an equation keeps its indents
  const children = [...element.children].filter((child) => !child.matches(LEFT_OUT));
  if (element.matches("p")) return children.every((child) => child.matches("img, .stand-in"));
  const ofLines = element.matches(".guess") || children.every((child) => child.matches(WHOLE_LINES));
  return element.matches("div, details, figure") && ofLines;
}

function blocksOf(element) {
  if (element.matches(`${LEFT_OUT}, .stand-in, .controls`)) return [];
  if (isWrapper(element)) {
    element.classList.add("wrapper");
    const folded = element.matches("details:not([open])");
    return [...element.children].filter((child) => !folded || child.matches("summary")).flatMap(blocksOf);
  }
  if (!standIns.has(element)) {
    element.classList.add("block");
    const isLong = element.matches("table, pre, ul, ol");
    const blocks = element.matches("img") ? legible(element) : isLong ? inPieces(element) : [element];
    if (blocks[0] != element) {
      blocks.forEach((block) => block.classList.add("block", "stand-in"));
      element.classList.add("stood-in-for");
      element.after(...blocks);
    }
    standIns.set(element, blocks);
  }
  return standIns.get(element);
}

function contentOf(block) {
  if (block.matches("img")) return block.style.getPropertyValue("--legible") + block.style.getPropertyValue("--shape");
  if (block.matches(".tree")) {
    const [svg, key] = block.children;
    return [valueOf(svg, "width"), valueOf(svg, "height"), key?.innerHTML].join();
  }
  const place = block.closest("details, .output, .prose")?.className; // which sets its padding
  return [block.tagName, place, block.open, block.style.padding, block.innerHTML].join();
}

// For each block, its width and its height in a column of each number of units.
// All are measured together at one width and then the next, which spares the browser many layouts.
function measured(blocks) {
  const contents = blocks.map(contentOf);
  let pending = blocks.flatMap((block, i) => (sizes.has(contents[i]) ? [] : { block, content: contents[i] }));
  for (const each of pending) {
    each.block.classList.remove("off");
    each.size = { widths: [], heights: Array(ROOM.units + 1).fill(TOO_WIDE) };
    sizes.set(each.content, each.size);
  }
  for (let units = ROOM.units; units && pending.length; units--) {
    const squeezed = pending.filter(({ size }) => !(size.widths[units + 1] <= pixels(units)));
    for (const { block } of squeezed) block.style.setProperty("--width", `${pixels(units)}px`);
    pending = pending.filter((each) => {
      const { block, size } = each;
      const same = [size.widths[units + 1], size.heights[units + 1]];
      const [width, height] = squeezed.includes(each) ? extentOf(block) : same;
      const wrapping = MOST_WRAPPING[block.localName] ?? Infinity;
      const tallest = units < NARROWEST_TEXT ? same[1] : wrapping * size.heights[ROOM.units];
      if (width > pixels(units) + 1 || height > tallest) return false;
      [size.widths[units], size.heights[units]] = [width, height];
      return true;
    });
  }
  return contents.map((content) => sizes.get(content));
}

// One more than the browser says, since it rounds.
const extentOf = (block) => [Math.max(block.offsetWidth, block.scrollWidth) + 0.5, block.offsetHeight + 1];
