// Figures go live when they near the view, and only once they have drawn without error.
import { all, charts, element, rows, valueOf } from './page.js';
import { onSelect, selection } from './selection.js';
import { showTooltip } from './tooltip.js';

const MANY_ROWS = 600;

export class Figure {
  constructor(node) {
    this.node = node;
    this.name = node.dataset.chart;
    this.plot = node.querySelector('.plot');
    this.signals = {};
    this.stale = {};
    this.view = null;
    this.near = false;
    this.queue = null;
    this.onClick = () => {};
    // Writing thousands of tooltips is half of a redraw, so that waits until the pointer looks for one.
    this.sparing = rows.length > MANY_ROWS && this.has('tips') ? { tips: false } : {};
    this.plot.addEventListener('pointermove', ({ buttons }) => {
      if (!buttons && this.view && 'tips' in this.sparing && !this.view.signal('tips')) this.set({ tips: true });
    });
  }

  has(signal) {
    return valueOf(this.name, signal) !== undefined;
  }

  get(signal) {
    return this.signals[signal] ?? valueOf(this.name, signal);
  }

  // A figure far from the view catches up when it comes near, so that a brush redraws only what is seen.
  set(signals, now = true) {
    Object.assign(this.signals, signals);
    Object.assign(this.stale, this.sparing, signals);
    return now || this.near ? this.refresh() : undefined;
  }

  refresh() {
    this.queue = (this.queue ?? this.draw()).then(async () => {
      const changes = Object.entries(this.stale);
      if (!this.view || !changes.length) return;
      this.stale = {};
      for (const [name, value] of changes) this.view.signal(name, value);
      await this.view.runAsync();
    });
    return this.queue;
  }

  async draw() {
    const start = performance.now();
    const holder = element('div', { className: 'live' });
    this.plot.append(holder);
    try {
      const view = await this.embed(holder);
      view.addEventListener('click', (event, item) => this.onClick(item?.datum, event));
      this.plot.firstElementChild.remove();
      this.view = view;
      this.node.dataset.state = 'live';
      performance.measure(this.name, { start });
    } catch (error) {
      holder.remove();
      this.node.querySelector('.controls').hidden = true;
      console.error(error);
    }
  }

  async embed(holder) {
    // `ast` has expressions interpreted, so that the page needs no eval.
    const options = { actions: false, ast: true, defaultStyle: false, renderer: 'svg', tooltip: showTooltip };
    const { view } = await vegaEmbed(holder, charts.specs[this.name], options);
    // Vega logs an error in a chart and goes on, but here it must keep the static figure in place.
    const errors = [];
    const logger = view.logger();
    view.logger({ ...logger, error: (error) => errors.push(error) });
    // The data comes after compiling, which would copy it deeply. Vega marks its records, so each figure gets its own.
    for (const [name, at] of Object.entries(charts.data[this.name])) view.data(name, charts.sets[at].map((record) => ({ ...record })));
    for (const [name, value] of Object.entries(this.sparing)) view.signal(name, value);
    await view.runAsync();
    if (errors.length) throw errors[0];
    view.logger(logger);
    return view;
  }
}

export const figures = Object.fromEntries(all('figure[data-chart]').map((node) => [node.dataset.chart, new Figure(node)]));

export function startFigures() {
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        const figure = figures[target.dataset.chart];
        figure.near = isIntersecting;
        if (isIntersecting) figure.refresh();
      }
    },
    { rootMargin: '250px' },
  );
  for (const figure of Object.values(figures)) observer.observe(figure.node);
  onSelect(() => {
    const picked = selection.rows ? rows.map((row) => selection.rows.has(row.i)) : false;
    for (const figure of Object.values(figures)) {
      const signals = Object.entries({ picked, isolated: selection.group }).filter(([name]) => figure.has(name));
      if (signals.length) figure.set(Object.fromEntries(signals), false);
    }
  });
  // Once the seen figures have answered, bring the other live ones into line, one task each.
  onSelect(() => Object.values(figures).forEach((figure, at) => figure.view && setTimeout(() => figure.refresh(), 250 + 30 * at)));
}
