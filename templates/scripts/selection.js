// The one selection of rows that every chart and the table share.

const selectionListeners = [];
export const selection = { rows: null, group: -1, by: null };

export const onSelect = (listener) => selectionListeners.push(listener);

// `chosen` is a list of row indices, or null for no selection. `by` says what made it.
export function select(chosen, by = null, group = -1) {
  Object.assign(selection, { rows: chosen && new Set(chosen), group, by });
  for (const listener of selectionListeners) listener();
}

export function startSelectionBar() {
  const bar = document.getElementById('selection');
  bar.querySelector('button').addEventListener('click', () => select(null));
  document.addEventListener('keydown', (event) => event.key === 'Escape' && select(null));
  onSelect(() => {
    const count = selection.rows?.size;
    bar.hidden = count === undefined;
    bar.firstChild.textContent = `${count?.toLocaleString('en')} ${count === 1 ? 'row' : 'rows'} selected`;
  });
}
