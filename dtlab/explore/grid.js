// An editable table. It reports each edit to Python, and shows whatever Python sends back.
function render({ model, el }) {
  const make = (parent, tag, text = "") => {
    const element = parent.appendChild(document.createElement(tag));
    element.textContent = text; // never as HTML: cells hold users' text
    return element;
  };
  const tell = (message) => model.send(message);
  let shape = null;
  let inputs = [];

  function listen(input, name, message) {
    input.setAttribute("aria-label", name);
    input.onchange = () => {
      if (input.selectedOptions?.[0].className) return typeAnother(input, name, message);
      if (input.dataset.sent !== input.value) tell({ ...message, value: input.value });
      input.dataset.sent = input.value;
    };
    input.oninput = () => delete input.dataset.sent;
    // In JupyterLab, Enter does not commit a text box by itself.
    if (!input.options) input.onkeydown = (event) => void (event.key === "Enter" && input.onchange());
    return input;
  }

  function typeAnother(menu, name, message) {
    const box = listen(document.createElement("input"), name, message);
    box.addEventListener("keydown", (event) => event.key === "Enter" && menu.focus());
    box.onblur = () => (box.remove(), update());
    menu.after(box);
    box.focus();
  }

  function build(sheet) {
    const buttons = () => [...el.querySelectorAll("button, select, input")];
    const focused = buttons().indexOf(document.activeElement);
    el.replaceChildren();
    const table = make(el, "table");
    const head = make(table, "tr");
    for (const name of ["", ...sheet.names, ""]) make(head, "th", name);
    inputs = sheet.numbers.map((row) => {
      const line = make(table, "tr");
      make(line, "th", row);
      const cells = sheet.choices.map((choices, column) => {
        const input = make(make(line, "td"), choices ? "select" : "input");
        for (const choice of choices ?? []) make(input, "option", choice).value = choice;
        if (choices) make(input, "option", sheet.another).className = "another";
        return listen(input, `${sheet.names[column]} ${row}`, { action: "set", row, column });
      });
      const end = make(line, "td");
      for (const [action, sign, words] of sheet.buttons) {
        const button = make(end, "button", sign);
        button.title = words;
        button.setAttribute("aria-label", `${words} ${row}`);
        // The second half of a double click would land on the row that moves up.
        button.onclick = (event) => (action !== "drop" || event.detail < 2) && tell({ action, row });
      }
      return cells;
    });
    if (focused >= 0) (buttons()[focused] ?? buttons().at(-1)).focus();
  }

  function update() {
    const sheet = model.get("sheet");
    const now = JSON.stringify([sheet.numbers, sheet.choices]);
    if (now !== shape) build(sheet); // otherwise keep the inputs, and the keyboard's place
    shape = now;
    sheet.cells.forEach((cells, i) =>
      cells.forEach(([text, edited], j) => {
        const input = inputs[i][j];
        const typing = input === document.activeElement && input.tagName === "INPUT";
        if (!typing || input.dataset.sent === input.value) input.value = text;
        input.classList.toggle("edited", edited);
      }),
    );
  }

  el.classList.add("dtlab-grid");
  model.on("change:sheet", update);
  update();
}

export default { render };
