// Save a figure as SVG or PNG, and a table as CSV.
import { all, element } from './page.js';
import { figures } from './figures.js';
import { listedRows } from './rowtable.js';

const SVG = 'http://www.w3.org/2000/svg';
const PNG_SCALE = 4;

function save(name, blob) {
  const href = URL.createObjectURL(blob);
  element('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
}

function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// The chart as it stands, with its legend, which in the page is HTML, redrawn above it.
function standalone(figure) {
  const chart = figure.plot.querySelector('svg');
  const legend = figure.node.querySelector('.legend');
  const { width, height } = chart.viewBox.baseVal;
  const origin = legend.getBoundingClientRect();
  const scale = width / Math.max(origin.width, width);
  const top = Math.ceil(origin.height * scale);
  const pieces = all('svg, bdi, .ramp > b, .ramp > span', legend).filter((piece) => piece.getClientRects().length).map((piece) => {
    const box = piece.getBoundingClientRect();
    const [x, y] = [box.left - origin.left, box.top - origin.top];
    if (piece instanceof SVGElement) return svgElement('g', { transform: `translate(${x},${y})` }, piece.cloneNode(true));
    return svgElement('text', { x, y: y + box.height / 2 + 4.5, 'font-size': 12.5, 'font-family': 'Arial, sans-serif' }, piece.textContent);
  });
  const whole = svgElement(
    'svg',
    { width, height: height + top, viewBox: `0 0 ${width} ${height + top}` },
    svgElement('rect', { width, height: height + top, fill: '#fff' }),
    svgElement('g', { transform: `scale(${scale})` }, ...pieces),
    svgElement('g', { transform: `translate(0,${top})` }, chart.cloneNode(true)),
  );
  return new XMLSerializer().serializeToString(whole);
}

async function rasterised(svg) {
  const image = element('img', { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = element('canvas', { width: image.width * PNG_SCALE, height: image.height * PNG_SCALE });
  canvas.getContext('2d').drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

// Text that a spreadsheet would take for a formula gets a leading apostrophe.
function csvCell(value) {
  if (typeof value !== 'string') return value ?? '';
  return `"${value.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"`;
}

function fullValue(cell) {
  if ('value' in cell.dataset) return Number(cell.dataset.value);
  return cell.matches('td:not(.text)') && cell.textContent === '–' ? null : cell.textContent;
}

function csvOf(table) {
  const lines = all('tr', table).map((line) => [...line.cells].map(fullValue));
  const body = table.dataset.table === 'rows' ? listedRows().map((each) => each.cells) : lines.slice(1);
  // The byte-order mark tells Excel that this is UTF-8.
  return `\ufeff${[lines[0], ...body].map((line) => line.map(csvCell).join(',')).join('\r\n')}\r\n`;
}

function saveButton(format, what, name, make) {
  const button = element('button', { type: 'button', className: 'save', ariaLabel: `Save ${what} as ${format}` }, format);
  button.addEventListener('click', async () => save(`${name}.${format.toLowerCase()}`, await make()));
  return button;
}

export function startDownloads() {
  for (const figure of Object.values(figures)) {
    const current = async () => (await figure.refresh(), standalone(figure));
    const caption = figure.node.querySelector('figcaption');
    const buttons = [
      saveButton('SVG', 'figure', figure.name, async () => new Blob([await current()], { type: 'image/svg+xml' })),
      saveButton('PNG', 'figure', figure.name, async () => rasterised(await current())),
    ];
    for (const button of buttons) caption.insertBefore(button, caption.querySelector('#why'));
  }
  for (const table of all('[data-table]')) {
    const make = () => new Blob([csvOf(table)], { type: 'text/csv' });
    table.querySelector('.table-title').append(saveButton('CSV', 'table', table.dataset.table, make));
  }
}
