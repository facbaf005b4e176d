// Cuts a lesson into slides. A slide is a list of parts: paragraphs, code and outputs.

const ROOMY = { units: 18, height: 0.72 * ROOM.height }; // what makes a good slide, before it is enlarged
const TASK = ".explorer, .still, .answer, .blank, [data-exercise] > *"; // something for the class to do
const ANSWER = ":is(.guess, .prose) > details";

const holds = (part, selector) => part.matches(selector) || part.querySelector(selector) != null;
const isTitle = (part) => part.matches("h1, h2, h3");
const isTask = (parts) => parts.some((part) => holds(part, TASK));

function runsOf(parts, together) {
  const runs = [];
  for (const part of parts) {
    if (runs.length && together(part, runs.at(-1))) runs.at(-1).push(part);
    else runs.push([part]);
  }
  return runs;
}

// Whether a part means little without the one before it.
function leansOn(part, before) {
  if (isTitle(part)) return before.matches("h2");
  if (holds(before, ".guess, .after-guess")) return part.matches("details"); // the rest may give it away
  if (isTitle(before) || /[:：]\s*$/.test(before.textContent)) return true;
  if (part.matches(".output, .answer")) return !before.matches(".output") || before.parentNode == part.parentNode;
  if (part.matches(".highlight")) return before.matches(".prose > :not(details, blockquote)");
  return part.matches("details") || (part.matches("p") && part.firstChild?.className == "formula");
}

// Under a small heading, all that leads up to an explorer or an exercise belongs with it.
function ideasIn(section) {
  const ideas = runsOf(section, (part, run) => leansOn(part, run.at(-1)));
  if (!section.some((part) => part.matches("h3"))) return ideas;
  let last = ideas.findIndex(isTask);
  const answers = (idea) => idea && isTask(idea) && !idea.some((part) => holds(part, ".explorer"));
  if (last >= 0 && !ideas[last].at(-1).matches("details") && answers(ideas[last + 1])) last++;
  return last < 0 ? ideas : [ideas.slice(0, last + 1).flat(), ...ideas.slice(last + 1)];
}

// An exercise that names a table or a tree, as in "What does `tree` say?", gets it from further up.
function withWhatItNames(slide, cells) {
  const form = slide.findIndex((part) => part.matches(".answer, .blank"));
  if (form < 0 || slide.some((part) => holds(part, ".output :is(table, img)"))) return slide;
  const code = slide.slice(0, form).flatMap((part) => [...part.querySelectorAll(":scope:not(.highlight) code")]);
  const names = new Set(code.flatMap((each) => each.textContent.match(/(?<![.\w"'])[a-z_]\w*/gi) ?? []));
  const above = cells.slice(0, cells.indexOf(slide[0].closest(".cell")));
  const source = (cell) => cell.querySelector(":scope > .highlight")?.textContent.trim() ?? "";
  const named = [...names].flatMap((name) => {
    const shows = (cell) => RegExp(`(^|\\n)(${name}|(dtlab\\.)?show\\(${name}\\))$`).test(source(cell));
    const sets = (cell) => RegExp(`^[\\w, ]*\\b${name}\\b[^(=\\n]*=`, "m").test(source(cell));
    const last = above.findLast((cell) => shows(cell) || sets(cell));
    return last && shows(last) ? [...last.querySelectorAll(":scope > .output:has(table, img):not(:has(.still))")] : [];
  });
  return [...slide.slice(0, form), ...named, ...slide.slice(form)];
}

function slidesOf(lesson) {
  const all = [...lesson.querySelectorAll(".cell > .prose > *, .cell > :not(.prose)")];
  const parts = all.filter((part) => blocksOf(part).length);
  const sections = runsOf(parts, (part, run) => !isTitle(part) || run.at(-1).matches("h2"));
  const height = (some) => sum(measured(some.flatMap(blocksOf)).map(({ heights }) => heights[ROOMY.units] + LEADING));
  const hasResult = (some) => some.some((part) => part.matches(".output, .highlight"));
  const joins = (idea, slide) =>
    !isTitle(idea[0]) &&
    !isTask([...slide, ...idea]) &&
    !slide.some((part) => holds(part, ".guess")) &&
    !(hasResult(idea) && hasResult(slide) && idea[0].closest(".prose")) &&
    height([...slide, ...idea]) <= ROOMY.height;
  measured(parts.flatMap(blocksOf)); // all at once is quicker
  const slides = runsOf(sections.flatMap(ideasIn), (idea, run) => joins(idea, run.flat()));
  return slides.map((ideas) => withWhatItNames(ideas.flat(), [...lesson.children]));
}
