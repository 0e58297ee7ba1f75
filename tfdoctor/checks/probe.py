"""Judges a probe. These run for `tfdoctor probe` only, so the module has no CHECKS."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import Optional

from tfdoctor.knowledge.backends import title
from tfdoctor.knowledge.workarounds import code_for, named
from tfdoctor.model.findings import Area, Finding, Kind, Severity
from tfdoctor.model.measurements import FAILURES, GpuCheck, Placement, ProbeRun, Sustained
from tfdoctor.model.phrases import known_as, listed

CANNOT_START = Kind(
    "probe.cannot-start",
    Area.PROBE,
    Severity.ERROR,
    "The probe's backend does not start",
    "Nothing could be measured.",
    "Run `tfdoctor check`, which finds the cause and gives the commands that cure it.",
)
NO_GPU = Kind(
    "probe.no-gpu",
    Area.PROBE,
    Severity.INFO,
    "There is no GPU to compare the CPU with",
    "Only the CPU was measured.",
    "If this machine should have one, `tfdoctor check --require-gpu` says why it is missing.",
)
WRONG = Kind(
    "probe.gpu-wrong",
    Area.PROBE,
    Severity.ERROR,
    "The GPU's numbers differ from the CPU's",
    "Training on the GPU likely gives a wrong model with no error, so the GPU is not advised.",
    "Train on the CPU. `tfdoctor check` names the ops at fault and tries the known workarounds.",
)
WORKAROUND = Kind(
    "probe.workaround",
    Area.PROBE,
    Severity.WARNING,
    "The GPU is right only under a workaround",
    "The GPU was measured under it, and the advice holds only with it.",
    "Put these lines at the top of your program.",
)
FELL_BACK = Kind(
    "probe.fell-back",
    Area.PROBE,
    Severity.INFO,
    "Some of a workload's heavy ops fall back to the CPU",
    "The GPU has no kernel for them, so their data is copied to the CPU and back. The timings include that.",
    "Nothing, if the GPU is still the faster. Otherwise replace the layers that use those ops.",
)
FAILED = Kind(
    "probe.failed",
    Area.PROBE,
    Severity.ERROR,
    "A workload raised an error or crashed",
    "Training such a model on that device likely fails in the same way. The results until then are kept.",
    "Use the other device for it. `tfdoctor check` may name the cause.",
)
TIMEOUT = Kind(
    "probe.timeout",
    Area.PROBE,
    Severity.WARNING,
    "A step of a workload passed the timeout",
    "The device hung, or the step is very slow. The results until then are kept.",
    "Raise --timeout, or pass a smaller --batch.",
)
MEMORY = Kind(
    "probe.memory",
    Area.PROBE,
    Severity.WARNING,
    "A workload ran short of memory",
    "Larger sizes were not tried. The results until then are kept.",
    "Keep to the batch sizes that were measured, or close other programs and raise --memory-limit.",
)
CONDITIONS = Kind(
    "probe.conditions",
    Area.PROBE,
    Severity.INFO,
    "Power, heat or other load likely affected the timings",
    "Speeds may differ at other times, and a close result may go the other way.",
    "For the machine's best, probe again on mains power, cool, and with other programs closed.",
)
THROTTLING = Kind(
    "probe.throttling",
    Area.PROBE,
    Severity.WARNING,
    "Training slows down as it goes on",
    "Long runs are slower than the short measurements suggest.",
    "Plan with the later figure. Airflow helps, and so does High Power Mode on a Mac that has it.",
)

_BUSY_LOAD = 0.75
_SWAP_GROWTH = 250_000_000
_SLOWDOWN = 0.85
_PRESSURES = ("nominal", "moderate", "heavy", "trapping", "sleeping")


def judge_probe(run: ProbeRun, placements: Sequence[Placement], require_gpu: bool) -> Iterator[Finding]:
    yield from _numbers(run, placements)
    yield from judge_machine(run, bool(placements), require_gpu)


def judge_machine(run: ProbeRun, measured: bool, require_gpu: bool) -> Iterator[Finding]:
    if run.versions and not run.gpu:
        summary = f"{title(run.backend)} {run.versions[run.backend]} finds no GPU, so only the CPU was measured"
        yield NO_GPU.found(summary, {}, severity=Severity.ERROR if require_gpu else None)
    yield from _stops(run)
    if measured and (reasons := _qualifiers(run)):
        changes = list(dict.fromkeys(reasons.values()))
        fix = f"To rule that out, probe again {listed(changes)}."
        yield CONDITIONS.found(f"The timings were likely affected: {'; '.join(reasons)}", {}, fix=fix)
    if run.sustained:
        yield from _throttling(run.sustained)


def _names(names: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(names))


def _lines(details: dict[str, str]) -> dict[str, str]:
    return {"found": "\n".join(f"{workload}: {detail}" for workload, detail in details.items())}


def _numbers(run: ProbeRun, placements: Sequence[Placement]) -> Iterator[Finding]:
    checks = {each.workload: each.check for each in placements if each.check}
    if cures := named(run.workarounds):
        lasting = "".join(f" `tfdoctor fix --apply` sets {each.settings} for good." for each in cures if each.variables)
        titles = "; ".join(each.title for each in cures)
        yield WORKAROUND.found(
            f"The GPU is right only under a workaround, so it was measured under it: {titles}",
            {
                "fails": _names(name for name in run.canary_faults if name not in run.uncured),
                "cost": " ".join(each.cost for each in cures),
            },
            fix=WORKAROUND.fix + lasting,
            code=code_for(cures),
        )
    uncured = {"no cure": _names(run.uncured)}
    if wrong := {name: check.detail for name, check in checks.items() if check.result == "wrong"}:
        yield WRONG.found(f"The GPU's numbers cannot be trusted for {_names(wrong)}", {**_lines(wrong), **uncured})
    elif run.uncured:
        yield WRONG.found(
            f"No workaround cures the test of {_names(run.uncured)}, whose ops these workloads do without",
            {},
            severity=Severity.WARNING,
            effect="Other models may use those ops, and train wrongly on the GPU with no error.",
            fix="`tfdoctor check` says what is wrong. To try your own model, pass it to `tfdoctor probe`.",
        )
    yield from _fallen_back(checks)


def _fallen_back(checks: dict[str, GpuCheck]) -> Iterator[Finding]:
    partly = {name: check for name, check in checks.items() if check.gpu_share is not None and check.gpu_share < 1}
    if fallen := {name: ", ".join(check.cpu_ops) for name, check in partly.items()}:
        ops = listed(known_as(sorted(op for check in partly.values() for op in check.cpu_ops)), most=4)
        yield FELL_BACK.found(f"Part of {_names(fallen)} runs on the CPU: {ops}", _lines(fallen))


def _stops(run: ProbeRun) -> Iterator[Finding]:
    for kind, causes, what in (
        (FAILED, FAILURES, "failed"),
        (TIMEOUT, ("timeout",), "passed the timeout"),
        (MEMORY, ("memory",), "ran short of memory"),
    ):
        if stops := {f"{s.workload} on the {s.device.upper()}": s.detail for s in run.stops if s.cause in causes}:
            yield kind.found(f"{_names(stops)} {what}", _lines(stops))


def _qualifiers(run: ProbeRun) -> dict[str, str]:
    """Each state that limits the advice, and how to avoid it. The load after the run is the probe's own."""
    both = (run.before, run.after)
    pressure = max(each.thermal_pressure or 0 for each in both)
    speed = min(each.cpu_speed_limit or 100 for each in both)
    swapped = _growth(run.before.swap_bytes, run.after.swap_bytes)
    load = run.before.load_per_core or 0
    modes, cool, quiet = {each.power_mode for each in both}, "once it has cooled", "with other programs closed"
    reasons = [
        (any(each.on_battery for each in both), "on battery", "on mains power"),
        ("low" in modes, "Low Power Mode is on", "in the power mode that you train in"),
        ("high" in modes, "High Power Mode is on", "in the power mode that you train in"),
        (pressure > 0, f"thermal pressure was {_PRESSURES[pressure]}", cool),
        (speed < 100, f"the CPU was held to {speed}% of its speed", cool),
        (swapped >= _SWAP_GROWTH, f"swap grew by {swapped / 1e9:.1f} GB", quiet),
        (load >= _BUSY_LOAD, f"the load was already {load:.1f} for each core", quiet),
    ]
    return {reason: change for holds, reason, change in reasons if holds}


def _growth(before: Optional[int], after: Optional[int]) -> int:
    return 0 if before is None or after is None else after - before


def _throttling(sustained: Sustained) -> Iterator[Finding]:
    quarter = len(sustained.per_second) // 4
    if quarter < 2:
        return
    early, late = sustained.per_second[:quarter], sustained.per_second[-quarter:]
    if median(late) < _SLOWDOWN * median(early) and max(late) < min(early):
        pressure = max(level or 0 for level in sustained.thermal_pressure)
        yield THROTTLING.found(
            f"{sustained.workload} slowed by {1 - median(late) / median(early):.0%} over "
            f"{sustained.seconds[-1] / 60:.1f} minutes on the {sustained.device.upper()}, likely from heat",
            {
                "found": f"{median(early):,.1f} examples/s at first, {median(late):,.1f} at the end",
                "heat": f"thermal pressure reached {_PRESSURES[pressure]}" if pressure else "",
            },
        )
