"""From measurements to advice. Pure."""

from collections.abc import Sequence
from itertools import groupby
from typing import Optional

from msgspec.structs import replace

from tfdoctor.measure.crossover import bracket, switch
from tfdoctor.measure.statistics import LEVEL, disturbed, faster, faster_overall, leaning
from tfdoctor.measure.workloads import Workload
from tfdoctor.model.measurements import (
    Advice,
    Axis,
    Comparison,
    Crossover,
    Faster,
    GpuCheck,
    Measurement,
    Placement,
    Size,
    curves,
)

_PHRASES = {
    "cpu": "the CPU is {} faster",
    "gpu": "the GPU is {} faster",
    "either": "they are level",
    "inconclusive": "the timings cannot tell",
}


def suspects(workload: Workload, measurements: Sequence[Measurement]) -> list[Size]:
    """The sizes to measure again before they are believed."""
    found = []
    for _, sizes in curves([m.size for m in measurements]):
        for device in ("cpu", "gpu"):
            curve = [m for m in measurements if m.device == device and m.size in sizes]
            found += [point.size for point in disturbed(curve, 3 if workload.square else 1)]
        # A GPU's lead grows with size. One that is gone at a larger size is likely a slow spell of the CPU.
        compared = comparisons([m for m in measurements if m.size in sizes])
        tried_again = {m.size for m in measurements if m.discarded_ms}
        found += [size for size in _lost_leads(compared, ("cpu", "either")) if size not in tried_again]
    return list(dict.fromkeys(found))


def _lost_leads(curve: Sequence[Comparison], to: Sequence[Faster]) -> list[Size]:
    return [
        each.size
        for index, each in enumerate(curve)
        if each.faster == "gpu" and any(larger.faster in to for larger in curve[index:])
    ]


def comparisons(measurements: Sequence[Measurement], doubted: Sequence[Size] = ()) -> list[Comparison]:
    on_cpu = {m.size: m for m in measurements if m.device == "cpu"}
    pairs = [(on_cpu[m.size], m) for m in measurements if m.device == "gpu" and m.size in on_cpu]
    return [
        Comparison(
            gpu.batch_size,
            gpu.image_size,
            "inconclusive" if gpu.size in doubted else faster(cpu.samples_ms, gpu.samples_ms),
            float(f"{cpu.step_ms / gpu.step_ms:.5g}"),
        )
        for cpu, gpu in sorted(pairs, key=lambda pair: (pair[0].image_size or 0, pair[0].batch_size))
    ]


def advise(workload: Workload, measurements: Sequence[Measurement], check: Optional[GpuCheck]) -> Placement:
    """`measurements` are the workload's own, in the default mode. `check` is None when there is no GPU."""
    doubted = suspects(workload, measurements)
    compared = _pooled(measurements, doubted)
    crossover = None
    advice: Advice
    if check is None:
        advice, reason = "cpu", "There is no GPU to compare with."
    elif check.result == "unproven":
        advice, reason = "inconclusive", f"The GPU could not be checked: {check.detail}."
        if compared:
            by_speed, _, speeds = _by_speed(workload, compared, doubted)
            advice, reason = "cpu" if by_speed == "cpu" else advice, f"{reason} Only its speed is known. {speeds}"
    elif check.result != "right":
        advice, reason = "cpu", f"The GPU is not advised, at any speed: {check.detail}."
    elif {m.device for m in measurements} == {"gpu"}:
        advice, reason = "gpu", "It could not be timed on the CPU."
    elif not compared:
        advice, reason = "inconclusive", "No size was measured on both devices."
    else:
        advice, crossover, reason = _by_speed(workload, compared, doubted)
    rule = switch([each for each in compared if each.size not in doubted]) if crossover else None
    return Placement(workload.name, advice, reason, crossover, compared, check, title=workload.title, switch=rule)


def _by_speed(
    workload: Workload, compared: Sequence[Comparison], doubted: Sequence[Size]
) -> tuple[Advice, Optional[Crossover], str]:
    by_size = {comparison.size: comparison for comparison in compared}
    along = [(axis, [by_size[size] for size in sizes]) for axis, sizes in curves(list(by_size))]
    alone = [each for each in compared if not any(each in curve for _, curve in along)]
    sentences = [_describe(workload, axis, curve) for axis, curve in along]
    sentences += [_describe(workload, "batch_size", [each]) for each in alone]
    verdicts = [comparison.faster for comparison in compared]
    believed = [(axis, [each for each in curve if each.size not in doubted]) for axis, curve in along]
    crossovers = [found for axis, curve in believed if (found := bracket(axis, curve))]
    if any(_lost_leads(curve, ["cpu"]) for _, curve in along) or ({"cpu", "gpu"} <= {*verdicts} and not crossovers):
        return "inconclusive", None, " ".join([*sentences, "No one size divides the two."])
    if crossovers:  # also where they are only level below it: in another process the CPU may well win there
        first, starts = crossovers[0], "starts" if "gpu" in verdicts else "likely starts"
        where = _span(workload, first.axis, first.low, first.high)
        return "depends", first, " ".join([f"The GPU {starts} to win somewhere from {where}.", *sentences])
    if "gpu" in verdicts:
        return "gpu", None, " ".join(sentences)
    if "cpu" in verdicts:
        return "cpu", None, " ".join(sentences)
    level = 2 * verdicts.count("either") >= len(verdicts) and all(each.factor < LEVEL for each in compared)
    return ("either" if level else "inconclusive"), None, " ".join(sentences)


def _pooled(measurements: Sequence[Measurement], doubted: Sequence[Size]) -> tuple[Comparison, ...]:
    """Neighbouring sizes that decide nothing alone, and lean the same way, are judged as one."""
    samples = {(m.device, m.size): m.samples_ms for m in measurements}
    alone = {each.size: each for each in comparisons(measurements, doubted)}
    pooled = dict(alone)
    for _, curve in curves([size for size in alone if size not in doubted]):
        for lean, run in groupby(curve, lambda size: leaning(alone[size])):
            sizes = [size for size in run if alone[size].faster == "inconclusive"]
            if sizes and faster_overall([(samples["cpu", size], samples["gpu", size]) for size in sizes]) == lean:
                pooled.update({size: replace(alone[size], faster=lean) for size in sizes})
    return tuple(pooled.values())


def _phrase(verdict: Faster, compared: Sequence[Comparison]) -> str:
    factors = [each.factor for each in compared]
    by = " to ".join(dict.fromkeys(f"{factor:.1f}" for factor in (min(factors), max(factors))))
    return _PHRASES[verdict].format(f"{by}×")


def _span(workload: Workload, axis: Axis, low: int, high: int) -> str:
    span = f"{low}" if low == high else f"{low} to {high}"
    return f"{workload.size_name} {span}" if axis == "batch_size" else f"{span} px"


def _describe(workload: Workload, axis: Axis, curve: Sequence[Comparison]) -> str:
    """One clause for each run of sizes with the same verdict."""
    runs: list[list[Comparison]] = []
    for comparison in curve:
        if not runs or runs[-1][0].faster != comparison.faster:
            runs.append([])
        runs[-1].append(comparison)
    clauses = []
    for run in runs:
        where = _span(workload, axis, getattr(run[0], axis), getattr(run[-1], axis))
        clauses.append(f"{_phrase(run[0].faster, run)} at {where}")
    text = "; ".join(clauses)
    if first_image := curve[0].image_size:
        text = f"at {first_image} px, {text}" if axis == "batch_size" else f"at batch {curve[0].batch_size}, {text}"
    return f"{text[0].upper()}{text[1:]}."
