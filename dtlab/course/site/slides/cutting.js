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
// With no such heading, an exercise takes as much as leaves room for its hint.
function ideasIn(section) {
  const ideas = runsOf(section, (part, run) => leansOn(part, run.at(-1)));
  let [first, last] = [0, ideas.findIndex(isTask)];
  if (last < 0) return ideas;
  const isExercise = (idea) => idea?.some((part) => holds(part, ".answer, .blank"));
  if (!ideas[last].at(-1).matches("details") && isExercise(ideas[last + 1])) last++;
  const from = (start) => ideas.slice(start, last + 1).flat();
  if (!section.some((part) => part.matches("h3"))) {
    const fits = (parts) => layoutOf(parts.flatMap(blocksOf), ROOMY.height, { any: true });
    const leadsUp = (i) => i >= 0 && !ideas[i].some((part) => holds(part, ANSWER)) && fits(from(i));
    for (first = ideas.findIndex(isTask); isExercise(ideas[last]) && leadsUp(first - 1); ) first--;
  }
  return [...ideas.slice(0, first), from(first), ...ideas.slice(last + 1)];
}

// A comment such as <!-- on the slide: show(loans) --> repeats what the last cell that ends so has shown.
function askedFor(slide, cells) {
  const texts = new Set(slide.map((part) => part.parentNode).filter((holder) => holder.matches(".prose")));
  return [...texts].flatMap((text) => {
    const above = cells.slice(0, cells.indexOf(text.parentNode));
    const lastLine = (cell) => cell.querySelector(":scope > .highlight")?.textContent.trim().split("\n").at(-1);
    const lines = [...text.innerHTML.matchAll(/<!--\s*on the slide:\s*(.*?)\s*-->/g)].map(([, line]) => line);
    const sources = lines.map((line) => above.findLast((cell) => lastLine(cell) == line));
    return sources.flatMap((cell) => [...(cell?.querySelectorAll(":scope > .output") ?? [])]);
  });
}

// The picture or table that a slide's opening remarks are about.
function remarkedOn(slide, before = []) {
  const result = before.at(-1);
  const isRemark = (part) => part?.matches(".prose > :is(p, ul, ol, blockquote)");
  if (!isRemark(slide[0]) || slide.some((part) => holds(part, `${TASK}, .guess, table, img`))) return [];
  if (slide.length > 1 && !isRemark(slide[1])) return []; // they lead into code of their own
  const isOneFigure = result?.matches(".output") && result.querySelectorAll("table, img, pre").length == 1;
  return isOneFigure && !holds(result, `${TASK}, .guess`) ? [result] : [];
}

function withWhatItIsAbout(slide, before, cells) {
  const question = slide.findIndex((part) => holds(part, `${TASK}, ${ANSWER}, .highlight`));
  const place = question < 0 ? slide.length : question;
  const about = [...askedFor(slide, cells), ...remarkedOn(slide, before)].filter((part) => !slide.includes(part));
  return [...slide.slice(0, place), ...new Set(about), ...slide.slice(place)];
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
  const slides = runsOf(sections.flatMap(ideasIn), (idea, run) => joins(idea, run.flat())).map((run) => run.flat());
  return slides.map((slide, i) => withWhatItIsAbout(slide, slides[i - 1], [...lesson.children]));
}
