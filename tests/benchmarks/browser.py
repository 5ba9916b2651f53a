"""Time saved reports in Chromium: the summary, each chart going live, and each kind of control.

python -m tests.benchmarks.browser REPORT.html...
"""

import shutil
import statistics
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

# Each time runs from the action until the frame that shows its result has been painted.
MEASURE = """async () => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const rest = () => new Promise((done) => setTimeout(done, 700));
  const timed = async (act) => {
    await rest();
    const start = performance.now();
    await act();
    await painted();
    return performance.now() - start;
  };
  const summary = performance.getEntriesByName('first-contentful-paint')[0].startTime;
  const times = { summary, live: {}, controls: {} };
  for (const figure of document.querySelectorAll('figure')) {
    figure.scrollIntoView({ block: 'center' });
    while (figure.dataset.state !== 'live') await painted();
    for (const menu of figure.querySelectorAll('select')) {
      times.controls[`${figure.dataset.chart} ${menu.dataset.signal}`] = await timed(() => {
        menu.selectedIndex = (menu.selectedIndex + 2) % menu.length || 1;
        menu.dispatchEvent(new Event('change'));
      });
    }
    const { left, top, width, height } = figure.querySelector('.plot').getBoundingClientRect();
    const at = (type, share) =>
      new PointerEvent(type, { bubbles: true, clientX: left + share * width, clientY: top + share * height });
    if (['biplot', 'rows', 'pair', 'outliers'].includes(figure.dataset.chart)) {
      times.controls[`${figure.dataset.chart} brush`] = await timed(() => {
        for (const [type, share] of [['pointerdown', 0.2], ['pointermove', 0.6], ['pointerup', 0.6]]) {
          figure.querySelector('.plot').dispatchEvent(at(type, share));
        }
      });
      document.querySelector('#selection button').click();
    }
  }
  for (const entry of performance.getEntriesByType('measure')) times.live[entry.name] = entry.duration;
  return times;
}"""


def worst(runs, kind):
    medians = {name: statistics.median(run[kind][name] for run in runs) for name in runs[0][kind]}
    name = max(medians, key=medians.get)
    return f"{statistics.median(medians.values()):.0f} ms, at worst {medians[name]:.0f} ms ({name})"


with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    print("| Report | Summary | A chart goes live | A control answers |")
    for report in map(Path, sys.argv[1:]):
        runs = []
        for _ in range(3):
            with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
                page = context.new_page()
                page.goto(report.absolute().as_uri())
                page.wait_for_timeout(500)
                runs.append(page.evaluate(MEASURE))
        summary = statistics.median(run["summary"] for run in runs)
        print(f"| {report.name} | {summary:.0f} ms | {worst(runs, 'live')} | {worst(runs, 'controls')} |", flush=True)
