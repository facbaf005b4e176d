// Presents the page itself, a few of its parts at a time, so that its explorers stay live.

const STAGE = { width: 1280, height: 720 };

const lesson = document.querySelector(".lesson");
const counter = make("span", { className: "counter" });
const section = make("span", { className: "section" });
const changes = new MutationObserver(refit);
let slides = [];
let current = 0;
let sheets = [];
let sheet = 0;
let layout = null;

const presenting = () => document.body.classList.contains("presenting");
const onSlide = (selector) => [...lesson.querySelectorAll(selector)].filter((each) => !each.closest(".away"));

// `wanted` is a sheet's number, or an element to have in view.
function fit(wanted) {
  const slide = slides[current];
  const blocks = slide.flatMap(blocksOf);
  // The controls lie along the bottom, where they stay put whatever they do to the view.
  const height = ROOM.height - sum(onSlide(".controls").map((controls) => controls.offsetHeight + 4));
  sheets = sheetsOf(slide, blocks, height);
  const holdsIt = ({ own }) => own.some((block) => wanted.contains(block));
  sheet = wanted instanceof Element ? sheets.findIndex(holdsIt) : wanted;
  sheet = Math.max(0, Math.min(sheet, sheets.length - 1));
  const shown = sheets[sheet].blocks;
  const live = onSlide(".explorer").length > 0;
  const sliding = live && !onSlide(".next").length;
  const spans = SPANS.filter((span) => !(sliding && span < layout?.span)); // or the type would pulse
  layout = layoutOf(shown, height, { spans, last: live ? layout : null });
  blocks.forEach((block) => block.classList.toggle("off", !shown.includes(block)));
  if (layout) place(layout, height, live || onSlide(ANSWER).length || isTask(slide) ? 0 : 0.4);
  else shrink(shown, height);
  counter.textContent = `${current + 1} / ${slides.length}` + (sheets[1] ? ` · ${sheet + 1} / ${sheets.length}` : "");
  changes.takeRecords(); // the stand-ins are no news
}

// After a fold was opened or shut, a verdict given, or an explorer moved.
function refit(records = changes.takeRecords()) {
  const here = records.filter(({ target }) => !target.parentElement?.closest(".away") && !target.matches?.(".away"));
  if (!here.length) return;
  const opened = here.find(({ attributeName, target }) => attributeName && target.open)?.target;
  const moved = here.some(({ target }) => target.matches?.(".screen"));
  const onAnswer = sheets[sheet].own.some((block) => block.closest(`${ANSWER}[open]`));
  fit(opened ?? (moved && onAnswer ? 0 : sheet)); // whoever moves a control wants to see the view
}

function turnTo(number, wanted = 0) {
  current = Math.max(0, Math.min(number, slides.length - 1));
  const parts = slides[current].flatMap((part) => [part, ...(standIns.get(part) ?? [])]);
  for (const element of lesson.querySelectorAll(".cell, .cell > *, .cell > .prose > *"))
    element.classList.toggle("away", !parts.some((part) => element.contains(part)));
  const headings = slides.slice(0, current + 1).flat().filter((part) => part.matches("h1, h2"));
  section.textContent = headings.at(-1)?.textContent ?? "";
  history.replaceState(null, "", `#slide=${current + 1}`);
  layout = null;
  fit(wanted);
}

// Whether the slide has a stepper, and it had a step to take that way.
function step(way) {
  const [press] = onSlide(`.controls:has([name=step]) .${way}`);
  if (!press) return false;
  const [[slider], [screen]] = [onSlide("[name=step]"), onSlide(".screen")];
  const state = () => slider.value + screen.textContent;
  const [before, at] = [state(), sheet];
  if (way == "back" && slider.value == 0) return false;
  press.click();
  fit(0);
  if (state() != before) return true;
  fit(at);
  return false;
}

function forward() {
  const [hidden, next] = onSlide(`${ANSWER}:not([open])`);
  if (sheet + 1 < sheets.length) return fit(sheet + 1);
  if (step("next")) return;
  if (hidden) {
    hidden.open = true;
    if (next?.matches(".after-guess")) next.open = true;
    fit(hidden);
  } else if (current + 1 < slides.length) turnTo(current + 1);
}

function back() {
  if (sheet) fit(sheet - 1);
  else if (!step("back") && current) turnTo(current - 1, Infinity);
}

// From a slide's number or, with none, from what the reader has in view.
async function present(number) {
  await explorersReady;
  await Promise.allSettled([...lesson.querySelectorAll("img")].map((image) => image.decode()));
  const inView = [...lesson.children].find((cell) => cell.getBoundingClientRect().bottom > 80);
  document.body.classList.add("presenting");
  document.activeElement.blur();
  resize();
  lesson.querySelectorAll(".away").forEach((part) => part.classList.remove("away"));
  slides = slidesOf(lesson);
  if (!slides.length) return leave();
  changes.observe(lesson, { subtree: true, childList: true, attributeFilter: ["open"] });
  const reached = (part) => inView.compareDocumentPosition(part) & Node.DOCUMENT_POSITION_FOLLOWING;
  turnTo(number ?? (inView ? slides.findIndex((slide) => slide.some(reached)) : 0));
}

function leave() {
  changes.disconnect();
  document.body.classList.remove("presenting");
  history.replaceState(null, "", location.href.split("#")[0]);
  slides[current]?.[0].scrollIntoView();
}

function resize() {
  document.body.style.setProperty("--scale", Math.min(innerWidth / STAGE.width, innerHeight / STAGE.height));
}

const KEYS = { PageDown: forward, PageUp: back, Escape: leave };
const FREE_KEYS = { // unless a control has a use for them
  ArrowRight: forward,
  ArrowLeft: back,
  " ": forward,
  ArrowDown: () => turnTo(current + 1),
  ArrowUp: () => turnTo(current - 1),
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

const named = (element, title) => Object.assign(element, { title, ariaLabel: title });
const turning = [named(button("←", back), SITE.back), counter, named(button("→", forward), SITE.forward)];
document.querySelector("main").append(
  make("div", { className: "live bar" }, section, ...turning, named(button("✕", leave), SITE.leave)),
);
document.querySelector(".home").after(button(SITE.present, () => present(), "live present"));
const asked = location.hash.match(/^#slide=(\d+)$/);
if (asked) present(asked[1] - 1);
