"""The calibration chart. Import it on first use and call it in a thread: both are slow."""

from collections.abc import Sequence
from io import BytesIO
from threading import Lock

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from bot.domain.scores import Band

# The chart brings its own background, so it reads the same in dark and light themes.
_PAPER, _INK, _GRID, _LINE = "#f6f4ee", "#24262b", "#d8d5cc", "#2f5bc4"
# Matplotlib's font cache is not safe across threads.
_drawing = Lock()


def calibration_png(bands: Sequence[Band]) -> bytes:
    with _drawing:
        figure = Figure(figsize=(6, 4.2), dpi=140, facecolor=_PAPER, layout="constrained")
        axes = figure.add_subplot(facecolor=_PAPER, xlim=(-5, 105), ylim=(-10, 110))
        axes.plot([0, 100], [0, 100], "--", color="#77797f", label="Perfect calibration")
        said, happened = [band.said for band in bands], [band.happened for band in bands]
        axes.plot(
            said,
            happened,
            "o-",
            color=_LINE,
            linewidth=2,
            markersize=9,
            label="Number of forecasts",
        )
        dot = {"boxstyle": "circle", "facecolor": _LINE, "edgecolor": _PAPER}
        for band in bands:
            axes.text(
                band.said,
                band.happened,
                f"{band.count:,}",
                ha="center",
                va="center",
                color="white",
                fontsize=12,
                bbox=dot,
            )
        axes.set_xlabel("Said", color=_INK, fontsize=13)
        axes.set_ylabel("Happened", color=_INK, fontsize=13)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_ticks(range(0, 101, 25))
            axis.set_major_formatter(PercentFormatter())
        axes.tick_params(colors=_INK, length=0, labelsize=12)
        axes.grid(color=_GRID)
        axes.spines[:].set_visible(False)
        figure.legend(
            loc="outside upper center", ncols=2, frameon=False, labelcolor=_INK, fontsize=12
        )
        image = BytesIO()
        figure.savefig(image, format="png")
        return image.getvalue()
