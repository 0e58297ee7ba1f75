"""Where the GPU overtakes the CPU: the bracket that the timings show, and the best guess at the point. Pure."""

import math
from collections.abc import Sequence
from statistics import mean
from typing import Optional

from tfdoctor.measure.statistics import MARGIN
from tfdoctor.model.measurements import Axis, Comparison, Crossover


def _seems_ahead(comparison: Comparison) -> bool:
    return comparison.faster == "gpu" or comparison.gpu_speedup >= MARGIN


def bracket(axis: Axis, curve: Sequence[Comparison]) -> Optional[Crossover]:
    """Once one device has won at its end of the curve, the other need only seem well ahead at the other end.

    To name the first for every size would go against the timings there.
    """
    verdicts = [each.faster for each in curve]
    if "gpu" in verdicts:
        high = verdicts.index("gpu")
    elif "cpu" in verdicts and _seems_ahead(curve[-1]):
        high = 1 + max(index for index, each in enumerate(curve) if not _seems_ahead(each))
    else:
        return None
    below = [each for each in curve[:high] if each.faster != "inconclusive" or each.gpu_speedup * MARGIN <= 1]
    return Crossover(axis, getattr(below[-1], axis), getattr(curve[high], axis)) if below else None


def switch_load(compared: Sequence[Comparison]) -> int:
    """The load from which to use the GPU, so as to lose the least time at the sizes that were measured.

    A winner needs proof, but some device has to be used, and the better guess costs less than the CPU by default.
    """
    top = max(each.size.load for each in compared if _seems_ahead(each))
    loads = sorted({each.size.load for each in compared if each.size.load <= top})
    leads = [mean(math.log(each.gpu_speedup) for each in compared if each.size.load == load) for load in loads]
    first = max(range(len(loads)), key=lambda index: sum(leads[index:]))
    if first == 0 or leads[first] <= 0:
        return loads[first]
    low, high = loads[first - 1 : first + 1]
    between = low * (high / low) ** (leads[first - 1] / (leads[first - 1] - leads[first]))
    return min(max(int(float(f"{between:.2g}")), low + 1), high)
