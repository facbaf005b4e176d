// Sets a tree's picture again for a slide: the same cards and words, closer together, in one size of
// type. Merely enlarged until its smallest words could be read, a tree of four levels would not fit.

const TYPE = 18; // pixels. Nothing on a slide is smaller.
const CARD = { line: 20, pad: 5, bar: 8, gap: 7, drop: 14, rim: 2 };
const TREE_FONT = "Arial, Helvetica, 'Liberation Sans', sans-serif";
const ruler = make("canvas").getContext("2d");

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const valueOf = (shape, name) => Number(shape.getAttribute(name));
const isBold = (text) => text.hasAttribute("font-weight");

function widthOf(text) {
  ruler.font = `${isBold(text) ? "bold" : ""} ${TYPE}px ${TREE_FONT}`;
  return ruler.measureText(text.textContent).width;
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
      Object.assign(child, { parent: card, line });
    }
  cards.forEach((card) => card.parent?.children.push(card));
  return cards;
}

function sizeUp(card) {
  const counts = card.words.find((text) => !isBold(text));
  if (!card.size.textContent && counts) {
    // A small card has room for its counts beside its name.
    card.size.textContent = counts.textContent;
    card.words.splice(card.words.indexOf(counts), 1)[0].remove();
  }
  card.depth = card.parent ? card.parent.depth + 1 : 0;
  card.width = 2 * CARD.pad + Math.max(widthOf(card.name) + 10 + widthOf(card.size), ...card.words.map(widthOf));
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

// The key to the colours and the notes become text, which wraps to whatever room there is.
function takeKey(svg, cards) {
  const inCards = new Set(cards.flatMap((card) => Object.values(card).flat()));
  const key = make("div", { className: "key" });
  let colour = null;
  for (const shape of svg.querySelectorAll(":scope > *")) {
    if (inCards.has(shape)) continue;
    if (shape.matches("text")) {
      const entry = key.appendChild(make("span", { className: colour ? "class" : "" }, shape.textContent));
      entry.style.borderColor = colour;
      key.append(" ");
    }
    colour = shape.matches("rect[x]") ? shape.getAttribute("fill") : null;
    shape.remove();
  }
  return key;
}

// Null if the picture is not one of dtlab's trees.
function closerTree(svg, description) {
  const cards = svg.matches(`[font-family="${TREE_FONT}"]`) ? cardsIn(svg) : [];
  if (!cards.length) return null;
  const key = takeKey(svg, cards);
  cards.forEach(sizeUp);
  const edges = outlineOf(cards[0]).flat();
  const labelHeight = (card) => CARD.line * card.edge.length + 2;
  let floor = CARD.rim;
  for (let depth = 0, level; (level = cards.filter((card) => card.depth == depth)).length; depth++) {
    const top = depth ? floor + CARD.drop + Math.max(...level.map(labelHeight)) : floor;
    for (const card of level) {
      const { parent, line } = card;
      const x = parent ? parent.x + card.offset : CARD.rim - Math.min(...edges);
      moveCard(Object.assign(card, { x, top }));
      if (!parent) continue;
      const from = [parent.x, parent.top + parent.height, parent.x, floor];
      put(line, { points: [...from, x, floor + CARD.drop, x, top - labelHeight(card)] });
    }
    floor = top + Math.max(...level.map((card) => card.height));
  }
  const width = Math.ceil(Math.max(...edges) - Math.min(...edges)) + 2 * CARD.rim;
  put(svg, { width, height: floor + CARD.rim, "aria-label": description });
  svg.removeAttribute("viewBox");
  svg.querySelectorAll("text").forEach((text) => put(text, { "font-size": TYPE }));
  return make("div", { className: "tree picture" }, svg, key);
}
