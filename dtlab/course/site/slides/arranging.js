// Places blocks on the stage, in their order: some across the top, some in columns, the rest below.

const SPANS = [16, 18, 20, 22, 24]; // units across the stage. With fewer, everything is enlarged.
const LEADING = 7; // between one block and the next
// What a layout is charged for each pixel of its height, and for each thing that makes it harder to read.
const COST = { height: 0.3, smaller: 110, column: 90, parting: 160, change: 120, never: 1e5 };

const isHeading = (block) => block.matches("h1, h2, h3, h4, [open] > summary, [style*='1.15em']");
const isFigure = (block) => block.matches(".picture, table");

// The price of a new column, or a new sheet, between two blocks.
function parting(before, block) {
  if (isHeading(before)) return COST.never;
  const introduces = !isFigure(before) && block.matches("table") && before.parentNode.contains(block);
  return COST.parting * (introduces ? 2 : Number(before.parentNode == block.parentNode));
}

// Every way to cut `count` blocks into a top, some columns and a bottom.
function* cutsOf(count, columns, from = 0) {
  for (let cut = from; cut <= count - columns; cut++)
    if (columns) for (const rest of cutsOf(count, columns - 1, cut + 1)) yield [cut, ...rest];
    else yield [cut];
}

// Each column gets the least width at which it fits, and what is left goes where it saves most height.
function widthsFor(columns, span, room, tall) {
  const widths = [];
  for (const column of columns) {
    let width = 2;
    while (width <= span && tall(...column, width) > room) width++;
    widths.push(width);
    if (sum(widths) > span) return null;
  }
  while (sum(widths) < span) {
    const saving = (column, i) => tall(...column, widths[i]) - tall(...column, widths[i] + span - sum(widths));
    const needs = columns.map((column, i) => saving(column, i) - widths[i] / 100);
    widths[needs.indexOf(Math.max(...needs))]++;
  }
  return widths;
}

// The height of the blocks from one place to another, in a column of so many units.
function heightsOf(measures) {
  const tops = Array.from({ length: ROOM.units + 1 }, (_, units) => {
    let top = 0;
    return [0, ...measures.map(({ heights }) => (top += heights[units] + LEADING))];
  });
  return (from, to, units) => tops[units][to] - tops[units][from];
}

// The price of cutting these blocks into columns. What an explorer has put together should stay so.
function pricesOf(blocks) {
  const between = blocks.map((block, i) => i && parting(blocks[i - 1], block));
  const inColumn = blocks.map((block) => block.closest("[style*='flex'] > *"));
  const titles = blocks.map((block) => block.matches("h1, h2, h3"));
  const edge = (cut) => (inColumn[cut] && between[cut] < COST.never ? between[cut] : 0);
  return (cuts) => {
    const [first, last] = [cuts[0], cuts.at(-1)];
    if (between[last] == COST.never) return COST.never;
    const inner = sum(cuts.slice(1, -1).map((cut) => COST.column + between[cut]));
    return inner + edge(first) + edge(last) + (titles[first] ? COST.column : 0);
  };
}

// The cheapest layout, or with `any` the first that is found. Null if none fits.
// One like the `last` is cheaper, so that little jumps about.
function layoutOf(blocks, height, { spans = [ROOM.units], last = null, any = false } = {}) {
  const [count, measures] = [blocks.length, measured(blocks)];
  const [tall, price] = [heightsOf(measures), pricesOf(blocks)];
  const leastArea = ({ heights }) => Math.min(...heights.slice(1).map((each, i) => each * (i + 1)));
  let best = null;
  for (const span of spans) {
    const room = (height * span) / ROOM.units + LEADING;
    const charge = (COST.smaller * (span - SPANS[0])) / 2;
    const offer = (cuts, widths, used, cost) => {
      cost += (COST.height * used * ROOM.units) / span;
      if (last && `${cuts}` != `${last.cuts}`) cost += COST.change;
      if (!best || cost < best.cost) best = { blocks, measures, span, cuts, widths, used, cost };
    };
    if (sum(measures.map(leastArea)) > span * room) continue;
    if (tall(0, count, span) <= room) offer([count], [], tall(0, count, span), charge);
    for (const many of [2, 3])
      for (const cuts of cutsOf(count, many)) {
        if (best && (any || best.cost <= charge + (many - 1) * COST.column)) break;
        const around = tall(0, cuts[0], span) + tall(cuts[many], count, span);
        const cost = around > room ? COST.never : charge + price(cuts);
        if (cost >= (best?.cost ?? COST.never)) continue;
        const columns = cuts.slice(1).map((cut, i) => [cuts[i], cut]);
        const widths = widthsFor(columns, span, room - around, tall);
        const heights = widths?.map((units, i) => tall(...columns[i], units));
        if (widths) offer(cuts, widths, around + Math.max(...heights), cost);
      }
  }
  return best;
}

function pin(block, left, top, width, scale) {
  const place = { "--left": `${left}px`, "--top": `${top}px`, "--width": `${width}px`, "--zoom": scale };
  for (const [name, value] of Object.entries(place)) block.style.setProperty(name, value);
}

// `lift` is the share of the spare height that goes above.
function place({ blocks, measures, span, cuts, widths, used }, height, lift) {
  const zoom = ROOM.units / span;
  function stack(from, to, left, top, units) {
    for (let i = from; i < to; i++) {
      const centred = blocks[i].matches(".picture, p:has(> .formula:only-child)");
      const indent = centred ? Math.max(0, pixels(units) - measures[i].widths[units]) / 2 : 0;
      pin(blocks[i], (left + indent) * zoom, top * zoom, pixels(units), zoom);
      top += measures[i].heights[units] + LEADING;
    }
    return top;
  }
  const top = stack(0, cuts[0], 0, lift * Math.max(0, height / zoom - used), span);
  const left = (i) => pixels(sum(widths.slice(0, i))) + ROOM.gap;
  const bottoms = widths.map((units, i) => stack(cuts[i], cuts[i + 1], left(i), top, units));
  stack(cuts.at(-1), blocks.length, 0, Math.max(top, ...bottoms), span);
}

// The last resort, for a block that is larger than the stage: small is better than cut off.
// The blocks before it are its headings.
function shrink(blocks, height) {
  blocks.forEach((block) => pin(block, 0, 0, ROOM.width, 1));
  let top = 0;
  for (const block of blocks) {
    const [across, down] = extentOf(block);
    const zoom = Math.min(1, ROOM.width / across, (height - top) / down);
    pin(block, 0, top, ROOM.width, zoom);
    top += down * zoom + LEADING;
  }
}
