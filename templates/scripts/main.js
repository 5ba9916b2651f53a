// Start everything. Controls show only once all of it has run.
import { all } from './page.js';
import { startPointer } from './brush.js';
import { startControls } from './controls.js';
import { startDownloads } from './downloads.js';
import { startFigures } from './figures.js';
import { startRowTable } from './rowtable.js';
import { startSelectionBar } from './selection.js';

function startNavigation() {
  // In a notebook's frame a bare #id link would load the notebook itself.
  document.addEventListener('click', (event) => {
    const link = event.target.closest('a[href^="#"]');
    if (!link || location.href !== 'about:srcdoc') return;
    event.preventDefault();
    document.getElementById(link.getAttribute('href').slice(1))?.scrollIntoView();
  });
  const observer = new IntersectionObserver(
    (entries) => {
      const current = entries.find((entry) => entry.isIntersecting)?.target.id;
      if (current) for (const link of all('nav a')) link.ariaCurrent = link.hash === `#${current}` ? 'true' : null;
    },
    { rootMargin: '-25% 0px -74%' },
  );
  for (const section of all('main > section')) observer.observe(section);
}

startNavigation();
if (window.vegaEmbed) {
  startFigures();
  startSelectionBar();
  startControls();
  startPointer();
  startRowTable();
  startDownloads();
  for (const control of all('.controls, .hint')) control.hidden = false;
}
