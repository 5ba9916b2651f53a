// The table of rows: search, sort and pages, filtered by the selection.
import { all, cells, element, exact, rows, scoredRows } from './page.js';
import { onSelect, select, selection } from './selection.js';

const rowTable = document.getElementById('rows-table');
const tableState = { column: 0, direction: 1, start: 0 };
const hasScores = new Set(scoredRows.map((row) => row.i));
const collator = new Intl.Collator('en', { numeric: true });

const wordsOf = (row) => [...(cells.labelled ? [row.label] : []), ...(cells.groups ? [row.group ?? cells.groups[row.g] ?? ''] : [])];
const cellsOf = (row) => [row.row, ...wordsOf(row), ...cells.places.map((at) => row.v[at])];

// The selected rows, or all of them, in the table's order.
export function listedRows() {
  const { column, direction } = tableState;
  const listed = rows.filter((row) => selection.rows?.has(row.i) ?? true).map((row) => ({ row, cells: (row.cells ??= cellsOf(row)) }));
  return listed.sort(({ cells: { [column]: a } }, { cells: { [column]: b } }) => {
    if (a === null || b === null) return (a === null) - (b === null);
    return direction * (typeof a === 'string' ? collator.compare(a, b) : a - b);
  });
}

function drawRows() {
  const listed = listedRows();
  const shown = listed.slice(tableState.start, tableState.start + cells.atATime);
  const lines = shown.map(({ row, cells: values }) => {
    const words = wordsOf(row);
    return element(
      'tr',
      {},
      element('th', { scope: 'row', className: 'text' }, row.row + (hasScores.has(row.i) ? '' : ' (dropped)')),
      ...words.map((word) => element('td', { className: 'text' }, word)),
      ...values.slice(1 + words.length).map((value, at) => element('td', {}, value === null ? '–' : exact(value, cells.decimals[at]))),
    );
  });
  rowTable.querySelector('tbody').replaceChildren(...lines);
  const range = `Showing ${tableState.start + 1} to ${tableState.start + shown.length} of ${listed.length.toLocaleString('en')}`;
  const status = rowTable.querySelector('[role="status"]');
  status.textContent = listed.length ? `${range}${selection.rows ? ' selected' : ''}.` : 'No row matches.';
  enableTurning(listed.length);
}

function enableTurning(count) {
  const [previous, next] = all('[data-turn]', rowTable);
  previous.disabled = tableState.start === 0;
  next.disabled = tableState.start + cells.atATime >= count;
}

function startSorting() {
  const heads = all('thead th', rowTable);
  heads.forEach((head, column) => {
    const button = element('button', { type: 'button' }, head.textContent);
    head.replaceChildren(button);
    button.addEventListener('click', () => {
      Object.assign(tableState, { direction: head.ariaSort === 'ascending' ? -1 : 1, column, start: 0 });
      for (const other of heads) other.ariaSort = null;
      head.ariaSort = tableState.direction > 0 ? 'ascending' : 'descending';
      drawRows();
    });
  });
}

export function startRowTable() {
  if (!rowTable) return;
  const search = rowTable.querySelector('input');
  search.addEventListener('input', () => {
    const wanted = search.value.trim().toLowerCase();
    const matches = (row) => String(row.row) === wanted || wordsOf(row).some((word) => word.toLowerCase().includes(wanted));
    select(wanted ? rows.filter(matches).map((row) => row.i) : null, 'search');
  });
  for (const button of all('[data-turn]', rowTable)) {
    button.addEventListener('click', () => {
      tableState.start += cells.atATime * Number(button.dataset.turn);
      drawRows();
    });
  }
  onSelect(() => {
    if (selection.by !== 'search') search.value = '';
    tableState.start = 0;
    // After the charts have been painted, unless the reader is looking here.
    if (selection.by === 'search') drawRows();
    else requestAnimationFrame(() => setTimeout(drawRows, 30));
  });
  startSorting();
  enableTurning(rows.length);
}
