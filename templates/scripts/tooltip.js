// Tooltips are plain text, so that nothing in the data can become markup or a request.
import { element } from './page.js';

const tooltip = element('div', { id: 'tooltip', hidden: true });
document.body.append(tooltip);
addEventListener('scroll', () => (tooltip.hidden = true), { passive: true });

export function showTooltip(handler, event, item, text) {
  tooltip.hidden = !text;
  if (!text) return;
  tooltip.textContent = text;
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  tooltip.style.left = `${Math.max(4, Math.min(event.clientX + 12, innerWidth - width - 20))}px`;
  tooltip.style.top = `${event.clientY + (event.clientY + height + 20 > innerHeight ? -height - 10 : 14)}px`;
}
