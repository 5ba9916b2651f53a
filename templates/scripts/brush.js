// The pointer on a chart: drag to select, Shift-drag to pan, Ctrl-wheel to zoom, click for one row.
import { element, rows, scoredRows } from './page.js';
import { zoomBy } from './controls.js';
import { figures } from './figures.js';
import { onSelect, select, selection } from './selection.js';

// From the screen to the plot's own pixels. The SVG is scaled to fit, which Vega's events do not allow for.
function inPlot(figure, event) {
  const frame = figure.plot.querySelector('.role-frame > g').getScreenCTM().inverse();
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(frame);
  return [x, y];
}

// Likewise, from -1 to 1 across the frame, with y upwards.
function inFrame(figure, event) {
  const [x, y] = inPlot(figure, event);
  return [(2 * x) / figure.view.scale('x').range()[1] - 1, 1 - (2 * y) / figure.view.scale('y').range()[0]];
}

function rowsBetween(figure, first, last) {
  const corners = [inPlot(figure, first), inPlot(figure, last)];
  const within = (value, axis) => (value - corners[0][axis]) * (value - corners[1][axis]) <= 0;
  const marks = figure.view.scenegraph().root.items[0].items.filter((mark) => mark.marktype === 'symbol');
  const points = marks.flatMap((mark) => mark.items).filter((item) => 'row' in item.datum);
  return points.filter((item) => within(item.x, 0) && within(item.y, 1)).map((item) => item.datum.i);
}

function drag(figure, down) {
  const box = element('div', { className: 'brush' });
  const panning = figure.has('zoom') && (down.shiftKey || !figure.has('colour'));
  const listening = new AbortController();
  let previous = down;
  const move = (event) => {
    if (panning) {
      const [factor, ...shift] = figure.get('zoom');
      const [from, to] = [inFrame(figure, previous), inFrame(figure, event)];
      if (factor > 1) figure.set({ zoom: [factor, ...shift.map((value, axis) => value - (to[axis] - from[axis]) / factor)] });
    } else if (box.isConnected || Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > 4) {
      const { left, top } = figure.plot.getBoundingClientRect();
      Object.assign(box.style, {
        left: `${Math.min(down.clientX, event.clientX) - left}px`,
        top: `${Math.min(down.clientY, event.clientY) - top}px`,
        width: `${Math.abs(event.clientX - down.clientX)}px`,
        height: `${Math.abs(event.clientY - down.clientY)}px`,
      });
      figure.plot.append(box);
    }
    previous = event;
  };
  const finish = (event) => {
    listening.abort();
    if (box.isConnected) select(rowsBetween(figure, down, event), 'brush');
    // The click that ends a drag is not a click on a row.
    figure.dragged = box.isConnected || (panning && previous !== down);
    box.remove();
  };
  addEventListener('pointermove', move, { signal: listening.signal });
  addEventListener('pointerup', finish, { signal: listening.signal });
}

function explainChosenRow() {
  const why = document.getElementById('why');
  const [index] = selection.rows?.size === 1 ? selection.rows : [];
  const row = rows[index];
  const reason = scoredRows.find((each) => each.i === index)?.why ?? 'not among the most unusual rows';
  why.textContent = row ? `${row.label || `Row ${row.row}`}: ${reason}.` : '';
}

export function startPointer() {
  for (const figure of Object.values(figures)) {
    const hasRows = rows.length > 0 && ['biplot', 'rows', 'pair', 'outliers'].includes(figure.name);
    if (!hasRows && !figure.has('zoom')) continue;
    // A finger scrolls the page, and so does a plain wheel.
    figure.plot.addEventListener('pointerdown', (event) => {
      figure.dragged = false;
      if (figure.view && event.button === 0 && event.pointerType !== 'touch') drag(figure, event);
    });
    figure.plot.addEventListener('wheel', (event) => {
      if (!figure.view || !figure.has('zoom') || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      zoomBy(figure, 2 ** -Math.max(-0.5, Math.min(0.5, event.deltaY / 100)), inFrame(figure, event));
    }, { passive: false });
    if (hasRows) figure.onClick = (datum) => figure.dragged || select(datum?.i === undefined ? null : [datum.i], 'click');
  }
  if (figures.outliers) onSelect(explainChosenRow);
}
