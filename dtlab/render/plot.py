"""`plot_tree`. matplotlib is imported only when it is called."""

from typing import TYPE_CHECKING, Any

from .cards import Drawable
from .svg import draw

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_tree(tree: Drawable, ax: "Axes | None" = None, **options: Any) -> "Axes":
    """Draw on matplotlib axes, or on a new figure that fits. The options are those of `draw`."""
    from .mpl import inches, paint

    scene = draw(tree, **options).scene
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=inches(scene)).add_axes((0, 0, 1, 1))
    paint(scene, ax)
    return ax
