// Reads a number, or a formula as it would be written in Python or on paper. NaN if it is neither.

const FUNCTIONS = {
  sqrt: Math.sqrt,
  log2: Math.log2,
  log10: Math.log10,
  ln: Math.log,
  log: (x, base = Math.E) => Math.log(x) / Math.log(base), // natural, as in Python
};
const SIGNS = { "−": "-", "×": "*", "÷": "/", "⁄": "/", "^": "**", "√": "sqrt" };

function numberIn(typed) {
  const raised = typed.replace(/[⁰¹²³⁴-⁹]+/g, "^$&"); // or 3² would be read as 32
  const spelled = raised.normalize("NFKC").toLowerCase().replace(/[−×÷⁄^√]/g, (sign) => SIGNS[sign]);
  const tokens = spelled.match(/(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[a-z]+\d*|\*\*|\S/g) ?? [];
  const take = (token) => tokens[0] == token && tokens.shift();

  function sum() {
    let value = product();
    while (tokens[0] == "+" || tokens[0] == "-") value += product(); // which reads the sign
    return value;
  }

  function product() {
    let value = power();
    for (let sign; (sign = take("*") || take("/")); ) value = sign == "*" ? value * power() : value / power();
    return value;
  }

  function power() {
    if (take("-")) return -power();
    if (take("+")) return power();
    const base = single();
    return take("**") ? base ** power() : base;
  }

  function single() {
    const apply = Object.hasOwn(FUNCTIONS, tokens[0]) && FUNCTIONS[tokens.shift()];
    if (!take("(")) return !apply && /^\.?\d/.test(tokens[0]) ? Number(tokens.shift()) : NaN;
    const values = [sum()];
    if (apply == FUNCTIONS.log && take(",")) values.push(sum());
    return take(")") ? (apply || Number)(...values) : NaN;
  }

  const value = sum();
  return tokens.length ? NaN : value;
}
