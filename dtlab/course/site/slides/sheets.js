// What cannot fit on a slide goes on to further sheets of it, which repeat what it is about.

const MOST_BLOCKS = 22; // on a sheet
const isQuestion = (block) => block.matches(".cell:has(+ .cell .guess) > .prose > p:last-child, .still table");
const isPicture = (block) => block.matches(".picture");
const startsAnswer = (block) => block.matches(`${ANSWER}[open]:not(.after-guess) > summary`);

// What stays in view on every sheet, the most needed first, and what is shown only if there is room.
function rolesIn(slide, blocks) {
  const within = (selector) => blocks.filter((block) => block.closest(selector));
  const titles = blocks.filter(isTitle);
  const isFromAbove = (block) => slide[0].compareDocumentPosition(block) == Node.DOCUMENT_POSITION_PRECEDING;
  const repeated = blocks.filter(isFromAbove);
  if (!isTask(slide)) return { kept: [...titles, ...within(`${ANSWER}:not([open])`)], spare: repeated };
  const spare = within(".cell:has(> .output):not(:has(> .blank)) > .highlight");
  const passing = [...spare, ...within(`.screen, .still, ${ANSWER}[open]`)];
  const question = blocks.filter((block) => !passing.includes(block));
  return { kept: [...new Set([...titles, ...question.filter(isFigure), ...question])], spare };
}

// How many of these blocks go on the next sheet.
function nextBreak(rest, fits) {
  const least = rest.findIndex((block) => !isHeading(block)) + 1 || rest.length;
  let end = least;
  while (end < rest.length && !startsAnswer(rest[end]) && fits(rest.slice(0, end + 1))) end++;
  if (end == rest.length || startsAnswer(rest[end])) return end;
  // A working is better whole on the next sheet than begun on this one.
  const heading = rest.slice(0, end).findLastIndex(isHeading);
  if (heading >= least && !isPicture(rest[heading + 1]) && fits(rest.slice(heading, end + 1))) end = heading;
  while (end > least && parting(rest[end - 1], rest[end]) > COST.parting) end--;
  return end;
}

// For each sheet its `own` blocks, and all the `blocks` that it shows.
function sheetsOf(slide, blocks, height) {
  const inOrder = (some) => blocks.filter((block) => some.includes(block));
  const fits = (some) => some.length <= MOST_BLOCKS && layoutOf(inOrder(some), height, { any: true });
  const filled = (some, wanted) =>
    wanted.reduce((have, block) => (have.includes(block) || !fits([...have, block]) ? have : [...have, block]), some);
  if (fits(blocks)) return [{ own: blocks, blocks }];
  let { kept, spare } = rolesIn(slide, blocks);
  if (!fits(kept)) kept = kept.filter(isTitle); // the question itself needs several sheets
  const sheets = [];
  let rest = blocks.filter((block) => !kept.includes(block) && !spare.includes(block));
  while (rest.length) {
    // An answer that can be whole is, though less of the question may then be beside it.
    const answer = startsAnswer(rest[0]) ? rest.filter((block) => rest[0].parentNode.contains(block)) : [];
    const start = answer.length && fits(answer) ? answer : rest.slice(0, nextBreak(rest, () => false));
    let beside = kept;
    if (!fits([...kept, ...start]))
      beside = fits(start) ? filled(start, kept).slice(start.length) : kept.filter(isTitle);
    const end = nextBreak(rest, (some) => some.length <= start.length || fits([...beside, ...some]));
    const own = rest.slice(0, end);
    // Room that is left goes to what the class has just seen.
    const earlier = sheets.flatMap((sheet) => sheet.own).filter((block) => !block.closest(ANSWER));
    const pictures = answer.some(isPicture) ? [] : earlier.filter(isPicture);
    const shown = filled([...beside, ...own], [...pictures, ...earlier.filter(isQuestion)]);
    const captions = earlier.filter((block, i) => isHeading(block) && shown.includes(earlier[i + 1]));
    sheets.push({ own, blocks: inOrder(filled(shown, [...captions, ...spare])) });
    rest = rest.slice(own.length);
  }
  // The question comes first, whole, even if nothing else can be with it.
  const cutShort = kept.some((block) => !block.closest(ANSWER) && !sheets[0]?.blocks.includes(block));
  return cutShort || !sheets.length ? [{ own: kept, blocks: inOrder(filled(kept, spare)) }, ...sheets] : sheets;
}
