// Presents the page itself, a few of its parts at a time, so that its explorers stay live.

const STAGE = { width: 1280, height: 720, room: 630 };
const ZOOM = { most: 1.6, explorer: 1.3, least: 1 };
const ROOMY = STAGE.room / 1.5; // the height of what makes a good slide, before it is enlarged
const CROWDED = STAGE.room / 1.15;

const lesson = document.querySelector(".lesson");
const counter = make("span", { className: "counter" });
const section = make("span", { className: "section" });
let slides = [];
let current = 0;

const presenting = () => document.body.classList.contains("presenting");
const holds = (part, selector) => part.matches(selector) || part.querySelector(selector) != null;
const isHeading = (part) => part.matches("h1, h2, h3, .output [style^='font-size:1.15em']");
const box = (part) => part.getBoundingClientRect();
const height = (parts) => (box(parts.at(-1)).bottom - box(parts[0]).top) / scale();
const scale = () => Math.min(innerWidth / STAGE.width, innerHeight / STAGE.height);

// Paragraphs, code and outputs. A long working is taken apart into its own paragraphs and tables.
function partsOf(cell) {
  const parts = cell.querySelectorAll(".prose > *, :scope > :is(.highlight, .output, .answer)");
  const opened = (part) => {
    const inside = [...part.children].filter((child) => child.offsetHeight);
    const whole = !inside.length || part.matches("table, details, p, pre, .guess, .explorer, .still");
    return whole || height([part]) <= CROWDED ? [part] : inside.flatMap(opened);
  };
  return [...parts]
    .filter((part) => part.offsetHeight)
    .flatMap((part) => (part.matches(".output") ? opened(part) : [part]));
}

// Whether a part means little without the one before it.
function leansOn(part, before) {
  if (part.matches("h1, h2, h3")) return before.matches("h2");
  if (holds(before, ".guess, .after-guess")) return part.matches("details"); // the rest may give it away
  if (isHeading(before) || /[:：]\s*$/.test(before.textContent)) return true;
  if (part.closest(".output, .answer")) return !before.closest(".output");
  if (part.matches(".highlight")) return before.matches(".prose > :not(details, blockquote)");
  return part.matches("details") || (part.matches("p") && part.firstChild?.className == "formula");
}

function runsOf(parts, together) {
  const runs = [];
  for (const part of parts) {
    if (runs.length && together(part, runs.at(-1))) runs.at(-1).push(part);
    else runs.push([part]);
  }
  return runs;
}

function withinRoom(idea) {
  if (height(idea) <= CROWDED) return [idea];
  const fits = (part, run) => height([...run, part]) <= CROWDED || isHeading(run.at(-1));
  return runsOf(idea, fits);
}

function layOut() {
  lesson.querySelectorAll(".off").forEach((part) => part.classList.remove("off"));
  Object.assign(lesson.style, { zoom: 1, width: `${100 / 1.4}%` }); // lines break as on a slide
  const parts = [...lesson.children].flatMap(partsOf);
  const ideas = runsOf(parts, (part, run) => leansOn(part, run.at(-1))).flatMap(withinRoom);
  const hasResult = (run) => run.some((part) => part.closest(".output, .highlight, .answer"));
  const joins = (idea, slide) =>
    !idea[0].matches("h1, h2, h3") &&
    !slide.flat().some((part) => holds(part, ".guess")) &&
    !(hasResult(idea) && hasResult(slide.flat()) && idea[0].closest(".prose")) &&
    height([...slide.flat(), ...idea]) <= ROOMY;
  slides = runsOf(ideas, joins).map((slide) => slide.flat());
  lesson.style.width = "";
}

function fit() {
  let zoom = slides[current].some((part) => holds(part, ".explorer, .still")) ? ZOOM.explorer : ZOOM.most;
  const scrolls = (part) => part.scrollWidth > part.clientWidth + 1 && part.checkVisibility();
  const tooBig = () =>
    height([lesson]) > STAGE.room || [...lesson.querySelectorAll("div, pre, .formula")].some(scrolls);
  do lesson.style.zoom = zoom;
  while (tooBig() && (zoom -= 0.05) > ZOOM.least - 0.01);
}

// An answer that is too long for its slide pushes off what led up to it, the code first.
function makeRoomFor(answer) {
  const parts = slides[current];
  const earlier = parts.slice(0, Math.max(0, parts.findIndex((part) => part.contains(answer))));
  const isCode = (part) => part.matches(".highlight");
  fit();
  for (const part of earlier.sort((a, b) => isCode(b) - isCode(a))) {
    if (height([lesson]) <= STAGE.room && (lesson.style.zoom >= 1.15 || !isCode(part))) break;
    part.classList.add("off");
    fit();
  }
  answer.scrollIntoView({ block: "nearest" });
}

function turnTo(number) {
  current = Math.max(0, Math.min(number, slides.length - 1));
  const shown = (element) => slides[current].some((part) => element.contains(part));
  for (const element of new Set([...slides.flat(), ...lesson.querySelectorAll(".cell, .output")]))
    element.classList.toggle("off", !shown(element));
  const headings = slides.slice(0, current + 1).flat().filter((part) => part.matches("h1, h2"));
  section.textContent = headings.at(-1)?.textContent ?? "";
  counter.textContent = `${current + 1} / ${slides.length}`;
  history.replaceState(null, "", `#slide=${current + 1}`);
  lesson.parentNode.scrollTop = 0;
  const [first, second] = slides[current];
  if (!second && first.matches("details")) first.open = true; // or the slide would be empty
  fit();
}

function forward() {
  const answers = slides[current].flatMap((part) => [part, ...part.querySelectorAll("details")]);
  const hidden = answers.filter((part) => part.matches(":is(.guess, .prose) > details:not([open])"));
  const stage = lesson.parentNode;
  const unseen = stage.scrollHeight - stage.clientHeight - stage.scrollTop;
  if (hidden.length) {
    hidden[0].open = true;
    if (hidden[1]?.matches(".after-guess")) hidden[1].open = true;
    makeRoomFor(hidden[0]);
  } else if (unseen > 30) stage.scrollBy(0, ROOMY);
  else if (current + 1 < slides.length) turnTo(current + 1);
}

// From a slide's number or, with none, from what the reader has in view.
async function present(number) {
  await explorersReady;
  await Promise.allSettled([...lesson.querySelectorAll("img")].map((image) => image.decode()));
  const inView = [...lesson.children].find((cell) => box(cell).bottom > 80);
  document.body.classList.add("presenting");
  document.activeElement.blur();
  resize();
  layOut();
  const reached = (part) => inView.compareDocumentPosition(part) & Node.DOCUMENT_POSITION_FOLLOWING;
  turnTo(number ?? (inView ? slides.findIndex((slide) => slide.some(reached)) : 0));
}

function leave() {
  document.body.classList.remove("presenting");
  lesson.style.zoom = "";
  history.replaceState(null, "", location.href.split("#")[0]);
  slides[current][0].scrollIntoView();
}

function resize() {
  document.body.style.setProperty("--scale", scale());
}

const back = () => turnTo(current - 1);
const KEYS = { PageDown: forward, PageUp: back, Escape: leave };
const FREE_KEYS = { // unless a control has a use for them
  ArrowRight: forward,
  ArrowLeft: back,
  " ": forward,
  Home: () => turnTo(0),
  End: () => turnTo(slides.length),
};

addEventListener("keydown", (event) => {
  const users = event.key == " " ? "input, select, button, summary" : "input:not([type=checkbox]), select";
  const action = KEYS[event.key] ?? (!event.target.matches(users) && FREE_KEYS[event.key]);
  if (!presenting() || !action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});
addEventListener("resize", resize);
lesson.addEventListener("toggle", () => presenting() && fit(), true);

const named = (element, title) => Object.assign(element, { title, ariaLabel: title });
const turning = [named(button("←", back), SITE.back), counter, named(button("→", forward), SITE.forward)];
document.querySelector("main").append(
  make("div", { className: "live bar" }, section, ...turning, named(button("✕", leave), SITE.leave)),
);
document.querySelector(".home").after(button(SITE.present, () => present(), "live present"));
const asked = location.hash.match(/^#slide=(\d+)$/);
if (asked) present(asked[1] - 1);
