// What the page was built with, and small helpers for its elements.

export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

const stored = (id) => JSON.parse(document.getElementById(id)?.textContent ?? 'null');
export const charts = stored('reportgen-charts');
export const cells = stored('reportgen-cells');

export const dataOf = (figure, name) => charts.sets[charts.data[figure]?.[name]] ?? [];
export const valueOf = (figure, name) => charts.specs[figure].params?.find((param) => param.name === name)?.value;

// Every row in the page, by its `i`, and those of them that have scores.
export const rows = dataOf('pair', 'values');
export const scoredRows = dataOf('biplot', 'scores');
for (const row of scoredRows) row.v = rows[row.i].v;

export function formatter(options) {
  const format = new Intl.NumberFormat('en', { signDisplay: 'negative', ...options });
  return (value) => format.format(value).replace('-', '−');
}

// Every digit that a value was read with, padded to `decimals`, as `wording.exact` writes it.
export function exact(value, decimals) {
  const [digits, power] = String(Math.abs(value)).split('e');
  const [whole, part = ''] = digits.split('.');
  const sign = value < 0 ? '−' : '';
  if (power) return `${sign}${digits}×10${String(Number(power)).replace(/./g, (each) => '⁰¹²³⁴⁵⁶⁷⁸⁹'[each] ?? '⁻')}`;
  return sign + whole.replace(/\B(?=(\d{3})+$)/g, ',') + (part || decimals ? `.${part.padEnd(decimals, '0')}` : '');
}

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
