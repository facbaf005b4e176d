// Sets a tree's picture again for a slide: the same cards and words, closer together, in one size of
// type. Merely enlarged until its smallest words could be read, a tree of four levels would not fit.

const TYPE = 18; // pixels. Nothing on a slide is smaller.
const CARD = { line: 20, pad: 4, bar: 8, gap: 6, drop: 12, rim: 2 };
const TREE_FONT = "Arial, Helvetica, 'Liberation Sans', sans-serif";
const textWidths = new Map();
const ruler = make("canvas").getContext("2d");

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const valueOf = (shape, name) => Number(shape.getAttribute(name));
const isBold = (text) => text.hasAttribute("font-weight");

function widthOf(text) {
  const key = isBold(text) + text.textContent;
  if (!textWidths.has(key)) {
    ruler.font = `${isBold(text) ? "bold" : ""} ${TYPE}px ${TREE_FONT}`;
    textWidths.set(key, ruler.measureText(text.textContent).width);
  }
  return textWidths.get(key);
}

function put(shape, attributes) {
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
}

// render/layout.py draws a card as: the lines to its children, its frame, its name and size, the rest.
// Gives no cards for any other picture.
function cardsIn(svg) {
  const cards = [];
  for (const frame of svg.querySelectorAll(":scope > rect[stroke]")) {
    const [name, size] = [frame.nextElementSibling, frame.nextElementSibling?.nextElementSibling];
    if (!name?.matches("[text-anchor=start]") || !size?.matches("[text-anchor=end]")) return [];
    const [left, top, width, height] = ["x", "y", "width", "height"].map((each) => valueOf(frame, each));
    const card = { frame, name, size, lines: [], edge: [], words: [], bars: [], children: [] };
    card.was = { centre: left + width / 2, top };
    for (let line = frame; (line = line.previousElementSibling)?.matches("polyline"); ) card.lines.push(line);
    for (let shape = size; (shape = shape.nextElementSibling)?.matches(":not([stroke])"); ) {
      const y = valueOf(shape, "y");
      if (y > top + height) break; // the key
      if (y < top) card.edge.unshift(shape);
      else (shape.matches("rect") ? card.bars : card.words).push(shape);
    }
    cards.push(card);
  }
  for (const card of cards)
    for (const line of card.lines) {
      const { x, y } = line.points[3];
      const child = cards.find(({ was }) => was.top >= y - 0.5 && Math.abs(was.centre - x) < 0.5);
      card.children.push(Object.assign(child, { line }));
    }
  cards.forEach((card) => card.children.sort((a, b) => a.was.centre - b.was.centre));
  return cards;
}

const family = (card) => [card, ...card.children.flatMap(family)];
const shapesOf = ({ line, frame, name, size, edge, bars, words }) =>
  [line ?? [], frame, name, size, edge, bars, words].flat();

function sizeUp(card) {
  const counts = card.words.find((text) => !isBold(text));
  if (!card.size.textContent && counts) {
    // A small card has room for its counts beside its name.
    card.size.textContent = counts.textContent;
    card.words.splice(card.words.indexOf(counts), 1);
  }
  card.width = 2 * CARD.pad + Math.max(widthOf(card.name) + 8 + widthOf(card.size), ...card.words.map(widthOf));
  card.height = CARD.line * (1 + card.words.length) + (card.bars.length ? CARD.bar : 0) + 5;
  card.span = Math.max(card.width, ...card.edge.map(widthOf));
}

// Pushes each subtree against its left neighbour. Gives the left and right edge, level by level.
function outlineOf(card) {
  const below = [];
  for (const child of card.children) {
    const edges = outlineOf(child);
    const shifts = edges.slice(0, below.length).map(([left], i) => below[i][1] + CARD.gap - left);
    child.offset = Math.max(0, ...shifts);
    edges.forEach(([left, right], i) => (below[i] = [below[i]?.[0] ?? left + child.offset, right + child.offset]));
  }
  const middle = (card.children.at(-1)?.offset ?? 0) / 2;
  card.children.forEach((child) => (child.offset -= middle));
  return [[-card.span / 2, card.span / 2], ...below.map((edges) => edges.map((x) => x - middle))];
}

function moveCard({ frame, name, size, edge, words, bars, x, top, width, height }) {
  const [left, inner] = [x - width / 2 + CARD.pad, width - 2 * CARD.pad];
  let y = top + CARD.line - 1;
  put(frame, { x: x - width / 2, y: top, width, height });
  put(name, { x: left, y });
  put(size, { x: left + inner, y });
  edge.forEach((text, i) => put(text, { x, y: top - 6 - CARD.line * (edge.length - 1 - i) }));
  words.filter(isBold).forEach((text) => put(text, { x, y: (y += CARD.line) }));
  if (bars.length) {
    const [start, stretch] = [valueOf(bars[0], "x"), inner / valueOf(bars[0], "width")];
    for (const bar of bars) {
      put(bar, { x: left + (valueOf(bar, "x") - start) * stretch, width: valueOf(bar, "width") * stretch });
      put(bar, { y: y + 5, height: CARD.bar - 2 });
    }
    y += CARD.bar;
  }
  words.filter((text) => !isBold(text)).forEach((text) => put(text, { x, y: (y += CARD.line) }));
}

// Gives the tree's width and height.
function layOut(root) {
  family(root).forEach(sizeUp);
  const edges = outlineOf(root).flat();
  const labelHeight = (card) => CARD.line * card.edge.length + 2;
  let floor = CARD.rim - CARD.drop;
  root.x = CARD.rim - Math.min(...edges);
  for (let level = [root]; level.length; level = level.flatMap((card) => card.children)) {
    const top = floor + CARD.drop + Math.max(...level.map(labelHeight));
    for (const card of level) {
      moveCard(Object.assign(card, { top }));
      const { parent, line, x } = card;
      const points = parent && [parent.x, parent.top + parent.height, parent.x, floor, x, floor + CARD.drop];
      if (parent) put(line, { points: [...points, x, top - labelHeight(card)] });
      card.children.forEach((child) => Object.assign(child, { parent: card, x: x + child.offset }));
    }
    floor = top + Math.max(...level.map((card) => card.height));
  }
  return { width: Math.ceil(root.x + Math.max(...edges)) + CARD.rim, height: floor + CARD.rim };
}

// Moves about half of a tree under a copy of one of its cards. Dots mark the two ends of the cut.
function cutOff(root, tooTall) {
  const levels = (cards) => new Set(cards.map((card) => card.top)).size;
  function uneven([card, first]) {
    const [all, moved] = [family(root), card.children.slice(first).flatMap(family)];
    const deepest = Math.max(levels([card, ...moved]), levels(all.filter((each) => !moved.includes(each))));
    return Math.abs(2 * moved.length - all.length) + (tooTall ? deepest * all.length : 0);
  }
  const cuts = family(root).flatMap((card) => card.children.map((_, first) => [card, first]));
  const [card, first] = cuts.slice(1).sort((a, b) => uneven(a) - uneven(b))[0];
  const copy = (shape) => shape.cloneNode(true);
  const dots = () => Object.assign(copy(card.words.find(isBold)), { textContent: "…" });
  const [frame, name, size] = [card.frame, card.name, card.size].map(copy);
  const [words, bars] = [card.words.map(copy), card.bars.map(copy)];
  card.words.push(dots());
  return { frame, name, size, words, bars, edge: [dots()], children: card.children.splice(first) };
}

// One picture, or several if the tree is too large for the room.
function picturesOf(root, blank, room) {
  const size = layOut(root);
  const tooTall = size.height > room.height;
  if ((tooTall || size.width > room.width) && family(root).length > 2)
    return [root, cutOff(root, tooTall)].flatMap((top) => picturesOf(top, blank, room));
  const svg = blank.cloneNode();
  put(svg, { ...size, "font-size": TYPE });
  svg.append(...family(root).flatMap(shapesOf));
  svg.querySelectorAll("text").forEach((text) => text.removeAttribute("font-size"));
  return [make("div", { className: "tree picture" }, svg)];
}

// The key to the colours and the notes become text, which wraps to whatever room there is.
function keyOf(svg, cards) {
  const inCards = new Set(cards.flatMap(shapesOf));
  const key = make("div", { className: "key" });
  for (const text of svg.querySelectorAll(":scope > text")) {
    if (inCards.has(text)) continue;
    const chip = text.previousElementSibling;
    const isClass = chip.matches("rect") && !inCards.has(chip);
    const entry = make("span", { className: isClass ? "class" : "" }, text.textContent);
    if (isClass) entry.style.borderColor = chip.getAttribute("fill");
    key.append(entry, " ");
  }
  return key;
}

// None if the picture is not one of dtlab's trees.
function closerTree(source, description, room) {
  if (!source.includes(`font-family="${TREE_FONT}"`) || !/stroke[^>]*>\s*<text [^>]*"start".*\s.*"end"/.test(source))
    return [];
  const svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  const cards = cardsIn(svg);
  if (!cards.length) return [];
  const key = keyOf(svg, cards);
  svg.removeAttribute("viewBox");
  const pictures = picturesOf(cards[0], svg, room);
  pictures[0].firstChild.ariaLabel = description;
  pictures[0].append(key);
  return pictures;
}
