// Plays back what Python recorded. Nothing here knows about trees, or how an answer is judged.

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function button(words, onclick, className = "") {
  return make("button", { type: "button", onclick, className }, words);
}

// Announcing. A screen reader is told what has changed, and not the whole view again.

const announcer = document.body.appendChild(make("p", { className: "unseen", role: "status" }));
const MOST_ANNOUNCED = 6; // lines

// A verdict comes first. A picture speaks through its description.
function linesOf(view) {
  const verdicts = [...view.querySelectorAll("[style*='border-left:4px']")].map((part) => part.innerText);
  const pictures = [...view.querySelectorAll("img")].map((picture) => picture.alt);
  const lines = [...verdicts, view.innerText, ...pictures].join("\n").split("\n");
  return [...new Set(lines.map((line) => line.trim()).filter(Boolean))];
}

function announce(view, before = []) {
  const lines = linesOf(view);
  const changed = lines.filter((line) => !before.includes(line));
  announcer.textContent = (changed.length ? changed : lines).slice(0, MOST_ANNOUNCED).join("\n");
}

// Explorers. A setting is a list with the place of one stop for each control.

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

function control({ name, kind, label, stops }, owner, onmove) {
  const readout = make("output", { ariaHidden: "true" }); // the slider says its own value
  const input =
    kind == "dropdown"
      ? make("select", {}, ...stops.map((words, place) => new Option(words, place)))
      : make("input", kind == "tick" ? { type: "checkbox" } : { type: "range", max: stops.length - 1 });
  Object.assign(input, { name, ariaLabel: `${label} (${owner})` });
  input.oninput = () => onmove(Number(kind == "tick" ? input.checked : input.value));
  const parts = kind == "tick" ? [input, label] : [make("span", {}, label), input];
  return {
    element: make("label", { className: kind }, ...parts, kind == "slider" ? readout : ""),
    set(place) {
      if (kind == "tick") input.checked = place == 1;
      else input.value = place;
      if (kind == "slider") readout.value = input.ariaValueText = stops[place];
    },
  };
}

async function playExplorer(still, number) {
  const { controls, buttons, start, note, views, onward, exercise } = JSON.parse(still.dataset.recording);
  const [pieces, recipes] = await unpack(views);
  const recorded = Object.keys(recipes).map((key) => key.split(",").map(Number));
  const [step, predict] = ["step", "predict"].map((name) => controls.findIndex((c) => c.name == name));
  const screen = make("div", { className: "screen" });
  const title = exercise ? SITE.exercise.replace("{}", exercise) : SITE.explorer.replace("{}", number + 1);
  let setting = start;
  let revealed = -1; // the step whose verdict is on show

  const heldBack = () => setting[predict] == 1 && revealed != setting[step];
  const view = (at) => recipes[at].map((n) => pieces[n]).join("");
  const verdict = () => view(setting.map((place, i) => (i == predict ? 0 : place)));

  function draw(wanted) {
    setting = wanted;
    inputs.forEach((input, i) => input.set(setting[i]));
    screen.innerHTML = heldBack() ? view(setting) : verdict();
  }

  function show(wanted) {
    const before = linesOf(screen);
    draw(wanted);
    announce(screen, before);
    if (exercise) keepAnswer(exercise, setting[step], setting[step] == controls[step].stops.length - 1);
  }

  const atStep = (place) => start.map((usual, i) => (i == step ? place : usual));

  // Where a setting was not recorded, the other controls give way.
  function move(moved, place) {
    const off = (other, i) => Math.abs(other - (i == moved ? place : setting[i]));
    const distance = (at) => at.reduce((sum, p, i) => sum + off(p, i) * (i == moved ? 1e6 : 1), 0);
    show(recorded.reduce((best, at) => (distance(at) < distance(best) ? at : best)));
  }

  const actions = {
    back() {
      revealed = Math.max(setting[step] - 1, 0);
      move(step, revealed);
    },
    next() {
      if (onward) return show(onward[setting]);
      const asking = heldBack() && view(setting) != verdict();
      if (asking) revealed = setting[step];
      move(step, setting[step] + (asking ? 0 : 1));
    },
    reset: () => show(start),
  };
  const inputs = controls.map((each, i) => control(each, title, (place) => move(i, place)));
  const row = make("div", { className: "controls" });
  row.append(...Object.entries(buttons).map(([name, words]) => button(words, actions[name], name)));
  row.append(...inputs.filter((_, i) => controls[i].kind != "hidden").map((input) => input.element));
  const resumed = atStep(typedIn(exercise));
  draw(recipes[resumed] ? resumed : start);
  const parts = [row, note && make("small", { innerHTML: note }), screen];
  still.after(make("div", { className: "live explorer", role: "group", ariaLabel: title }, ...parts));
  still.classList.add("replaced");
  if (exercise) document.querySelectorAll(`[data-answered="${exercise}"]`).forEach(hideBlanks);
  // Paper cannot be stepped through, so it gets every step, unless they are to be predicted.
  if (predict >= 0 && !start[predict])
    still.lastElementChild.innerHTML = controls[step].stops.map((_, place) => view(atStep(place))).join("<hr>");
}

// Progress. Both languages share it. A browser may refuse to keep anything, and then all else works.

const KEPT = "dtlab progress " + new URL(SITE.root, location).pathname;

function recall() {
  try {
    const kept = JSON.parse(localStorage.getItem(KEPT)) ?? { format: 1, exercises: {} };
    return kept.format == 1 ? kept : {}; // a later dtlab's is neither read nor overwritten
  } catch {
    return {};
  }
}

function keep(part, name, value) {
  const kept = recall();
  if (!kept.exercises) return;
  kept[part] = { ...kept[part], [name]: value };
  try {
    localStorage.setItem(KEPT, JSON.stringify(kept));
  } catch {}
}

const typedIn = (name) => recall().exercises?.[name]?.typed[document.documentElement.lang];

function keepAnswer(name, typed, right) {
  const before = recall().exercises?.[name] ?? {};
  typed = { ...before.typed, [document.documentElement.lang]: typed };
  keep("exercises", name, { typed, done: right || Boolean(before.done) });
  showProgress();
}

function showProgress() {
  const kept = recall().exercises ?? {};
  for (const count of document.querySelectorAll("[data-exercises]")) {
    const names = JSON.parse(count.dataset.exercises);
    const done = names.filter((name) => kept[name]?.done).length;
    const rest = count.dataset.unmarked > 0 ? ` (${SITE.unmarked.replace("{}", count.dataset.unmarked)})` : "";
    count.textContent = done ? `✓ ${done}/${names.length}${rest}` : "";
  }
}

function forget() {
  if (!confirm(SITE.sure)) return;
  localStorage.removeItem(KEPT);
  location.reload();
}

// Guesses

function takeGuess(box) {
  const answer = box.parentNode.nextElementSibling;
  answer.addEventListener("toggle", () => answer.open && announce(answer, [answer.firstChild.innerText]));
  box.value = recall().guesses?.[box.name] ?? "";
  box.oninput = () => keep("guesses", box.name, box.value);
  box.onkeydown = (event) => {
    // While a Chinese word is being composed, Enter only ends the word.
    if (event.key == "Enter" && !event.isComposing) answer.open = true;
  };
}

// Exercises. Each kind has its fields, and a way to look up the verdict on what they hold.

function menu(options) {
  return make("select", { required: true }, new Option(""), ...options.map((words) => new Option(words, words)));
}

const numberBox = (placeholder = "") => make("input", { required: true, autocomplete: "off", placeholder });

function onLine({ line, unread }, typed) {
  const number = numberIn(typed);
  const [point, at, after] = line.findLast(([point]) => point <= number) ?? [NaN, unread, unread];
  return point == number ? at : Number.isFinite(number) ? after : unread;
}

function askNumber(verdicts) {
  const box = numberBox(SITE.number);
  return { rows: [[["", box]]], verdict: () => onLine(verdicts, box.value) };
}

function askMenus({ menus, each }) {
  const row = menus.map(([words, options]) => [words, menu(options)]);
  const place = () => row.reduce((sum, [, field]) => sum * (field.length - 1) + field.selectedIndex - 1, 0);
  return { rows: [row], verdict: () => each[place()] };
}

function askTicks({ ticks, each }) {
  const row = ticks.map((words) => [words, make("input", { type: "checkbox" })]);
  return { rows: [row], verdict: () => each[row.reduce((sum, [, field]) => sum * 2 + field.checked, 0)] };
}

// A round is offered once those before it are right, so that the page does not tell how many there are.
function askRounds({ rounds, onward }) {
  const rows = rounds.map((nodes, k) => [
    [`${SITE.round.replace("{}", k + 1)} · ${SITE.node}`, menu(Object.keys(nodes))],
    ["α", numberBox()],
  ]);
  const offer = (n) => rows.forEach(([[, node]], k) => (node.closest("fieldset").disabled = k >= n));
  function verdict() {
    for (const [k, [[, node], [, alpha]]] of rows.entries()) {
      const said = node.value ? onLine(rounds[k][node.value], alpha.value) : null;
      if (said === onward) continue;
      offer(k + 1);
      return said ?? onward;
    }
  }
  return { rows, verdict };
}

function hideBlanks(cell) {
  cell.querySelectorAll(".blank").forEach((part) => part.classList.add("replaced"));
}

function markExercise(cell) {
  const { name, said, ...table } = JSON.parse(cell.dataset.exercise);
  const ask = table.menus ? askMenus : table.ticks ? askTicks : table.rounds ? askRounds : askNumber;
  const { rows, verdict } = ask(table);
  const title = SITE.exercise.replace("{}", name);
  const fields = rows.flat().map(([, field]) => field);
  const held = (field) => (field.type == "checkbox" ? "checked" : "value");
  const told = make("div", { role: "status" });
  const form = make("form", { className: "live answer", ariaLabel: title }, make("span", {}, SITE.answer));
  for (const [k, row] of rows.entries()) {
    const labelled = row.map(([words, field]) => {
      field.ariaLabel = `${words || SITE.answer} (${title}${rows.length > 1 ? `, ${k + 1}` : ""})`;
      return make("label", {}, words, field);
    });
    form.append(...(row.length > 1 ? [make("fieldset", { disabled: k > 0 }, ...labelled)] : labelled));
  }
  form.append(make("button", { ariaLabel: `${SITE.check} (${title})` }, SITE.check), told);

  function tell() {
    const [right, html] = said[verdict()] ?? [false, ""];
    told.innerHTML = html;
    return right;
  }

  form.oninput = () => told.replaceChildren(); // a verdict must not stand under another answer
  form.onsubmit = (event) => {
    event.preventDefault();
    const typed = fields.map((field) => field[held(field)]);
    keepAnswer(name, typed.length > 1 ? typed : typed[0], tell());
  };
  const kept = [typedIn(name) ?? []].flat();
  if (kept.length == fields.length) {
    fields.forEach((field, i) => (field[held(field)] = kept[i]));
    if (form.checkValidity()) tell();
  }
  hideBlanks(cell);
  cell.append(form);
}

// JupyterLite cannot run from a file.
const hasLite = document.querySelector(".lite") != null && location.protocol != "file:";
document.body.classList.toggle("has-lite", hasLite);
// site.css unfolds everything for print too, but only in a newer browser.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll(".lesson details:not([open])");
  const unfold = (open) => folded.forEach((fold) => (fold.open = open));
  unfold(true);
  addEventListener("afterprint", () => unfold(false), { once: true });
});
document.querySelectorAll(".guess > label > input").forEach(takeGuess);
document.querySelectorAll("[data-exercise]").forEach(markExercise);
document.querySelector(".contents")?.after(button(SITE.forget, forget, "live"));
showProgress();
addEventListener("pageshow", showProgress); // Back may bring a page out of the cache
const explorersReady = Promise.allSettled([...document.querySelectorAll("[data-recording]")].map(playExplorer));
