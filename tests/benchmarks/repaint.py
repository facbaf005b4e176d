"""Control-to-repaint time in Chromium, beside `interact` with scikit-learn's plot_tree.

python tests/benchmarks/repaint.py
"""

import statistics
import sys
import tempfile
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

sys.path.insert(0, str(Path(__file__).parents[1] / "browser"))
from lab import await_script, open_lab

MOVES = 20
SETUP = """
import dtlab
from dtlab import explore
from ipywidgets import interact
from matplotlib import pyplot
from sklearn.tree import DecisionTreeClassifier, plot_tree
rows, cold = dtlab.generate(200, noise=0.15), dtlab.load("cold")
points = dtlab.load("least_squares")
"""
PEER = """
@interact(depth=(1, 4))
def usual_way(depth=2):
    tree = DecisionTreeClassifier(max_depth=depth).fit(rows[["x1", "x2"]], rows["label"])
    plot_tree(tree, filled=True)
    pyplot.show()
"""
VIEWS = {
    "interact + plot_tree": PEER,
    "tree: AskTheTree": "explore.AskTheTree(dtlab.cart(rows, max_depth=3), {'x1': 3.0, 'x2': 8.0})",
    "tree and table: StepThrough": "explore.StepThrough(dtlab.id3(cold))",
    "tree and table: EditData": "explore.EditData(cold)",
    "chart: SlideTheCut": "explore.SlideTheCut(points)",
    "chart: TweakValues": "explore.TweakValues(points, 'y')",
    "chart: GenerateData": "explore.GenerateData(noise=0.1)",
    "chart: Regions": "explore.Regions(rows)",
}
# From the key going down, to the first frame after the new pictures have been decoded.
WATCH = """area => {
    const view = () => area.querySelector('.dtlab-screen, .widget-output');
    const before = view().innerHTML;
    window.repaint = new Promise(done => {
        let start;
        const begin = () => start = performance.now();
        window.addEventListener('keydown', begin, {once: true, capture: true});
        const observer = new MutationObserver(async () => {
            const images = [...view().querySelectorAll('img')];
            if (!images.length || view().innerHTML === before) return;
            observer.disconnect();
            await Promise.allSettled(images.map(image => image.decode()));
            requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
        });
        observer.observe(area, {childList: true, subtree: true, attributes: true});
    });
}"""
TRACK = """area => {
    window.changes = [];
    new MutationObserver(() => changes.push(performance.now()))
        .observe(area.querySelector('.dtlab-screen'), {childList: true, subtree: true});
    document.addEventListener('mouseup', () => window.released = performance.now(), true);
}"""


def move(area, i):
    handle = area.locator(".noUi-handle:visible")
    if handle.count():
        control, key = handle.first, ("ArrowRight", "ArrowLeft")[i % 2]
    else:
        control, key = area.get_by_label("Flip the label 1", exact=True), "Space"
    control.focus()
    area.page.wait_for_timeout(150)
    area.evaluate(WATCH)
    area.page.keyboard.press(key)
    return await_script(area.page, "() => window.repaint")


def drag(area):
    """Sweep a slider to and fro. Gives the repaints after its release, and when the last came."""
    page, handle = area.page, area.locator(".noUi-handle").first
    handle.hover()
    box = handle.bounding_box()
    area.evaluate(TRACK)
    page.mouse.down()
    for reach in (170, 0, 170, 0, 100):
        page.mouse.move(box["x"] + reach, box["y"] + 5, steps=20)
    page.mouse.up()
    page.wait_for_timeout(5000)
    late = page.evaluate("() => changes.map(t => t - released).filter(t => t > 0)")
    return len(late), max(late, default=0)


def main():
    with tempfile.TemporaryDirectory() as scratch, open_lab(Path(scratch)) as lab:
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        cells = [new_code_cell(source.strip()) for source in (SETUP, *VIEWS.values())]
        nbformat.write(new_notebook(cells=cells, metadata=kernel), lab.course / "repaint.ipynb")
        with lab.run("repaint.ipynb") as page:
            outputs = page.locator(".jp-Cell-outputArea")
            areas = {name: outputs.nth(i) for i, name in enumerate(VIEWS, 1)}
            times = {name: [] for name in VIEWS}
            for i in range(MOVES):  # in turns, so that a busy machine slows all alike
                for name, area in areas.items():
                    times[name].append(move(area, i))
            peer = statistics.median(times["interact + plot_tree"])
            for name, samples in times.items():
                median = statistics.median(samples)
                print(f"{name:30} {median:5.0f} ms  {median / peer:.2f}×")
            for name in ("chart: GenerateData", "chart: Regions"):
                late, last = drag(areas[name])
                print(f"{name}: {late} repaints after a 100-move drag, the last at {last:.0f} ms")


if __name__ == "__main__":
    main()
