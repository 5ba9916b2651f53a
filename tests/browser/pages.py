"""Ways to look at a report in the browser."""

from playwright.sync_api import expect

TEXT_BOXES = """(texts) => texts.filter((text) => text.textContent).map((text) => {
  const box = text.getBoundingClientRect(), frame = text.ownerSVGElement.getBoundingClientRect();
  return [text.textContent, box.left - frame.left, box.top - frame.top, box.right - frame.left, box.bottom - frame.top];
})"""


def live(page, name):
    figure = page.locator(f'[data-chart="{name}"]')
    figure.scroll_into_view_if_needed()
    expect(figure).to_have_attribute("data-state", "live", timeout=10_000)
    return figure


def all_live(page):
    return [live(page, figure.get_attribute("data-chart")) for figure in page.locator("figure").all()]


def choose(figure, **signals):
    for signal, label in signals.items():
        figure.locator(f'[data-signal="{signal}"]').select_option(label=label)
    figure.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")


def points(figure):
    return figure.locator(".plot .mark-symbol").first.locator("path")


def drawing(figure):
    return figure.locator(".plot svg").inner_html()


def text_boxes(figure, marks=".mark-text.role-mark"):
    return figure.locator(f".plot {marks} text").evaluate_all(TEXT_BOXES)


def label_faults(figure):
    """Labels that overlap one another or leave the figure."""
    boxes, frame = text_boxes(figure), figure.locator(".plot svg").bounding_box()
    outside = [
        box[0] for box in boxes if min(box[1:3]) < -1 or box[3] > frame["width"] + 1 or box[4] > frame["height"] + 1
    ]
    return outside + [
        (first[0], second[0])
        for at, first in enumerate(boxes)
        for second in boxes[:at]
        if min(first[3], second[3]) - max(first[1], second[1]) > 0.5
        and min(first[4], second[4]) - max(first[2], second[2]) > 0.5
    ]
