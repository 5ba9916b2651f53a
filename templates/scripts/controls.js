// Menus, zoom buttons and legends. Each only sets a parameter of its chart.
import { all, formatter, rows } from './page.js';
import { figures } from './figures.js';
import { onSelect, select, selection } from './selection.js';

const OTHER_AXIS = { cx: 'cy', cy: 'cx' };
const UNZOOMED = [1, 0, 0];
const BY_GROUP = -2;

const menu = (figure, signal) => figure.node.querySelector(`[data-signal="${signal}"]`);

function choose(figure, signals) {
  for (const [signal, value] of Object.entries(signals)) {
    const control = menu(figure, signal);
    if (control) control.value = value;
  }
  figure.set(signals);
  if (figure.has('choices')) offerScales(figure);
  if ('colour' in signals) showColourKey(figure);
  retitle(figure);
}

// A title states what the opening view shows, which may not be true of another.
function retitle(figure) {
  const title = figure.node.querySelector('h3');
  const menus = all('select', figure.node).filter((each) => each.dataset.signal in VIEW_TITLES);
  const moved = menus.find((each) => !each.selectedOptions[0].defaultSelected);
  title.dataset.opening ??= title.textContent;
  // A shorter title must not pull the menus away from the pointer.
  title.style.minHeight ||= `${title.getBoundingClientRect().height}px`;
  title.textContent = moved ? VIEW_TITLES[moved.dataset.signal](figure) : title.dataset.opening;
}

const chosen = (figure, signal) => menu(figure, signal).selectedOptions[0].text;
const planeTitle = (figure) => `${chosen(figure, 'cy')} against ${chosen(figure, 'cx')}`;
const pairTitle = (figure) => `${chosen(figure, 'vy')} against ${chosen(figure, 'vx')}`;
const PAGED = { boxplots: 'Box plots of', histograms: 'Histograms of', loadings: 'Loadings on', contributions: 'Contributions to' };
const VIEW_TITLES = {
  cx: planeTitle,
  cy: planeTitle,
  vx: pairTitle,
  vy: pairTitle,
  kx: pairTitle,
  ky: pairTitle,
  method: () => 'Correlations of the ranks',
  page: (figure) => `${PAGED[figure.name]} ${chosen(figure, 'page')}`,
};

// Only a positive variable can take a log or Box-Cox.
function offerScales(figure) {
  for (const axis of 'xy') {
    const count = figure.get('choices')[figure.get(`v${axis}`)].length;
    const scales = menu(figure, `k${axis}`);
    for (const option of scales.options) option.disabled = option.index >= count;
    if (scales.selectedIndex >= count) choose(figure, { [`k${axis}`]: 0 });
  }
}

function showColourKey(figure) {
  const colour = figure.get('colour');
  const key = figure.node.querySelector('.ramp');
  figure.node.querySelector('.groups').hidden = colour !== BY_GROUP;
  key.hidden = colour === BY_GROUP;
  key.querySelector('b').textContent = chosen(figure, 'colour');
  const low = figure.get('lows')[colour];
  const ends = colour < 0 ? ['low', 'high'] : [low, low + figure.get('spans')[colour]].map(formatter({ maximumSignificantDigits: 4 }));
  all('span', key).forEach((end, at) => (end.textContent = ends[at]));
}

// `towards` is the point that stays put, from -1 to 1 across the frame.
export function zoomBy(figure, factor, towards = [0, 0]) {
  const [before, ...shift] = figure.get('zoom');
  const after = Math.min(before * factor, 200);
  const moved = shift.map((value, axis) => value + towards[axis] * (1 / before - 1 / after));
  figure.set({ zoom: after > 1 ? [after, ...moved] : UNZOOMED });
}

function startMenus(figure) {
  for (const control of all('select', figure.node)) {
    control.addEventListener('change', () => {
      const { signal } = control.dataset;
      const signals = { [signal]: Number(control.value) };
      const other = OTHER_AXIS[signal];
      if (other) signals.zoom = UNZOOMED;
      if (other && figure.get(other) === signals[signal]) signals[other] = figure.get(signal);
      const twins = figure.has('isolated') && signal === 'page' ? [figures.boxplots, figures.histograms] : [figure];
      for (const each of twins) if (each) choose(each, signals);
    });
  }
  for (const button of all('[data-zoom]', figure.node)) {
    button.addEventListener('click', () => zoomBy(figure, Number(button.dataset.zoom)));
  }
}

function startLegends() {
  const entries = all('[data-group]');
  for (const entry of entries) {
    const group = Number(entry.dataset.group);
    const members = rows.filter((row) => row.g === group).map((row) => row.i);
    const toggle = () => (selection.group === group ? select(null) : select(members, 'legend', group));
    Object.assign(entry, { role: 'button', tabIndex: 0, ariaPressed: false });
    entry.addEventListener('click', toggle);
    entry.addEventListener('keydown', (event) => {
      if (event.key !== 'Enter' && event.key !== ' ') return;
      event.preventDefault();
      toggle();
    });
  }
  onSelect(() => entries.forEach((entry) => (entry.ariaPressed = Number(entry.dataset.group) === selection.group)));
}

export function startControls() {
  Object.values(figures).forEach(startMenus);
  startLegends();
  if (!figures.pair) return;
  offerScales(figures.pair);
  figures.heatmap.onClick = (cell) => {
    if (cell?.a === undefined) return;
    choose(figures.pair, { vx: cell.a, vy: cell.b });
    figures.pair.node.scrollIntoView({ block: 'nearest', behavior: 'smooth' });
  };
}
