"""Where the GPU overtakes the CPU: the bracket that the timings show, and the best guess at the point. Pure."""

import math
from collections.abc import Sequence
from statistics import mean
from typing import Optional

from tfdoctor.measure.statistics import seems_ahead
from tfdoctor.model.measurements import Axis, Comparison, Crossover, Switch

_POWERS = (2, 3, 1, 4, 0.25, 5, 6, 7, 8)
"""Best first. Work grows with the square of an image's side, but a device's time need not follow the work."""


def bracket(axis: Axis, curve: Sequence[Comparison]) -> Optional[Crossover]:
    """Once one device has won at its end of the curve, the other need only seem well ahead at the other end.

    To name the first for every size would go against the timings there.
    """
    verdicts = [each.faster for each in curve]
    if "gpu" in verdicts:
        high = verdicts.index("gpu")
    elif "cpu" in verdicts and seems_ahead("gpu", curve[-1]):
        high = 1 + max(index for index, each in enumerate(curve) if not seems_ahead("gpu", each))
    else:
        return None
    below = [each for each in curve[:high] if each.faster != "inconclusive" or seems_ahead("cpu", each)]
    return Crossover(axis, getattr(below[-1], axis), getattr(curve[high], axis)) if below else None


def switch(compared: Sequence[Comparison]) -> Switch:
    """The rule that goes against no winner, if any does, and that loses the least time at the other sizes.

    A winner needs proof, but some device has to be used, and the better guess costs less than the CPU by default.
    """
    rules = [_switch_for(power, compared) for power in (_POWERS if compared[0].image_size else (0,))]
    return min(rules, key=lambda rule: _cost(rule, compared)[0])


def _cost(rule: Switch, compared: Sequence[Comparison]) -> tuple[int, float]:
    lost = [each for each in compared if (rule.device(each.size) == "gpu") != (each.gpu_speedup > 1)]
    return sum(each.faster in ("cpu", "gpu") for each in lost), sum(math.log(each.factor) for each in lost)


def _switch_for(power: float, compared: Sequence[Comparison]) -> Switch:
    weigh = Switch(0, power).weigh
    top = max(weigh(each.size) for each in compared if seems_ahead("gpu", each))
    loads = sorted({weigh(each.size) for each in compared if weigh(each.size) <= top})
    high = min(loads, key=lambda load: _cost(Switch(load, power), compared))
    if high == loads[0]:
        return Switch(high, power)
    low = loads[loads.index(high) - 1]
    behind, ahead = (
        mean(math.log(each.gpu_speedup) for each in compared if weigh(each.size) == load) for load in (low, high)
    )
    between = float(f"{low * (high / low) ** (behind / (behind - ahead)):.2g}") if behind < 0 < ahead else high
    return Switch(min(max(between, math.floor(low) + 1), high), power)
