// Plays back what Python recorded. Nothing here knows about trees, or how an answer is judged.

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function button(words, onclick, className = "") {
  return make("button", { type: "button", onclick, className }, words);
}

// Explorers. A setting is a list with the place of one stop for each control.

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

function control({ name, kind, label, stops }, onmove) {
  const readout = make("output");
  const input =
    kind == "dropdown"
      ? make("select", {}, ...stops.map((words, place) => new Option(words, place)))
      : make("input", kind == "tick" ? { type: "checkbox" } : { type: "range", max: stops.length - 1 });
  input.name = name;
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

async function playExplorer(still) {
  const { controls, buttons, start, note, views, onward } = JSON.parse(still.dataset.recording);
  const [pieces, recipes] = await unpack(views);
  const recorded = Object.keys(recipes).map((key) => key.split(",").map(Number));
  const [step, predict] = ["step", "predict"].map((name) => controls.findIndex((c) => c.name == name));
  const screen = make("div", { className: "screen" });
  let setting = start;
  let revealed = -1; // the step whose verdict is on show

  const heldBack = () => setting[predict] == 1 && revealed != setting[step];
  const view = (at) => recipes[at].map((n) => pieces[n]).join("");
  const verdict = () => view(setting.map((place, i) => (i == predict ? 0 : place)));

  function show(wanted) {
    setting = wanted;
    inputs.forEach((input, i) => input.set(setting[i]));
    screen.innerHTML = heldBack() ? view(setting) : verdict();
  }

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
  const inputs = controls.map((each, i) => control(each, (place) => move(i, place)));
  const row = make("div", { className: "controls" });
  row.append(...Object.entries(buttons).map(([name, words]) => button(words, actions[name], name)));
  row.append(...inputs.filter((_, i) => controls[i].kind != "hidden").map((input) => input.element));
  show(start);
  still.after(make("div", { className: "live explorer" }, row, note && make("small", {}, note), screen));
  still.classList.add("replaced");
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

function keepAnswer(name, typed, right) {
  const before = recall().exercises?.[name] ?? {};
  typed = { ...before.typed, [document.documentElement.lang]: typed };
  keep("exercises", name, { typed, done: right || Boolean(before.done) });
}

function showProgress() {
  const kept = recall().exercises ?? {};
  for (const count of document.querySelectorAll("[data-exercises]")) {
    const names = JSON.parse(count.dataset.exercises);
    const done = names.filter((name) => kept[name]?.done).length;
    count.textContent = done ? `✓ ${done}/${names.length}` : "";
  }
}

function forget() {
  if (!confirm(SITE.sure)) return;
  localStorage.removeItem(KEPT);
  location.reload();
}

// Guesses

function takeGuess(box) {
  box.value = recall().guesses?.[box.name] ?? "";
  box.oninput = () => keep("guesses", box.name, box.value);
  box.onkeydown = (event) => {
    // While a Chinese word is being composed, Enter only ends the word.
    if (event.key == "Enter" && !event.isComposing) box.parentNode.nextElementSibling.open = true;
  };
}

// Exercises

function numberIn(typed) {
  const parts = typed.normalize("NFKC").replaceAll("−", "-").split(/[/⁄]/);
  const isNumber = (part) => /^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i.test(part);
  return parts.length <= 2 && parts.every(isNumber) ? parts[0] / (parts[1] ?? 1) : NaN;
}

function verdictOn(typed, { options, line, unread, said }) {
  if (options) return said[options.find(([words]) => words == typed)?.[1]];
  const number = numberIn(typed);
  const [point, at, after] = line.findLast(([point]) => point <= number) ?? [NaN, unread, unread];
  return said[point == number ? at : after];
}

function markExercise(cell) {
  const { name, ...verdicts } = JSON.parse(cell.dataset.exercise);
  const choices = verdicts.options?.map(([words]) => new Option(words, words));
  const input = choices ? make("select", {}, new Option(""), ...choices) : make("input", { placeholder: SITE.number });
  Object.assign(input, { required: true, autocomplete: "off" });
  const told = make("div", { role: "status" });
  const form = make("form", { className: "live answer" }, make("label", {}, SITE.answer, " ", input));
  form.append(" ", make("button", {}, SITE.check), told);

  function tell() {
    const [right, html] = (input.value && verdictOn(input.value, verdicts)) || [false, ""];
    told.innerHTML = html;
    return right;
  }

  input.oninput = () => told.replaceChildren(); // a verdict must not stand under another answer
  form.onsubmit = (event) => {
    event.preventDefault();
    keepAnswer(name, input.value, tell());
    showProgress();
  };
  input.value = recall().exercises?.[name]?.typed[document.documentElement.lang] ?? "";
  tell();
  cell.querySelectorAll(".blank").forEach((part) => part.classList.add("replaced"));
  cell.append(form);
}

document.querySelectorAll(".guess > label > input").forEach(takeGuess);
document.querySelectorAll("[data-exercise]").forEach(markExercise);
document.querySelector(".contents")?.after(button(SITE.forget, forget, "live"));
showProgress();
addEventListener("pageshow", showProgress); // Back may bring a page out of the cache
const explorersReady = Promise.allSettled([...document.querySelectorAll("[data-recording]")].map(playExplorer));
