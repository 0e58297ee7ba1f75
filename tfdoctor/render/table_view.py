"""The report of `probe` with several backends: one table, those that are not in it, and one recommendation."""

from collections.abc import Iterator, Sequence
from typing import Optional

from tfdoctor.knowledge.backends import place, title
from tfdoctor.model.measurements import Measurement, Size
from tfdoctor.model.phrases import listed
from tfdoctor.model.report import Report
from tfdoctor.model.table import BackendTable, Row
from tfdoctor.render.document import Block, Card, Code, Paragraph, Table, Verdict
from tfdoctor.render.findings_view import finding_cards
from tfdoctor.render.program_view import step_figure

_RIGHT = {
    "right": "yes",
    "cured": "with a fix",
    "unproven": "unknown",
    "wrong": "NO",
    "failed": "FAILED",
    "differs": "DIFFERS",
}


def verdict(table: BackendTable) -> Verdict:
    if chosen := table.recommendation:
        tied = any(each.ties for each in table.backends if each.backend == chosen.backend)
        return Verdict("warning" if tied else "ok", chosen.reason)
    return Verdict("skipped", table.undecided or "Nothing can be recommended: no backend was both right and timed.")


def table_blocks(report: Report, table: BackendTable, verbose: bool) -> Iterator[Block]:
    if table.rows:
        yield _table(table.rows)
    for entrant in table.backends:
        if entrant.state == "missing":
            details = [("Install", Code("\n".join(entrant.commands)))] if entrant.commands else []
            yield Card("skipped", f"{title(entrant.backend)}: {entrant.detail}", details=details)
    yield from finding_cards(report.findings, verbose)
    if chosen := table.recommendation:
        yield Paragraph(f"For {place(chosen.backend, chosen.device)}, start your program with:")
        yield Code(chosen.code, "python")
    if notes := [*_remarks(table.rows), *(note for entrant in table.backends for note in entrant.notes)]:
        yield Paragraph(" ".join(dict.fromkeys(notes)), quiet=True)
    if table.rows:
        yield Paragraph(_footer(report, table), quiet=True)


def _table(rows: Sequence[Row]) -> Table:
    """By workload and size, the fastest first. What was not timed comes last."""
    workloads = list(dict.fromkeys(row.workload for row in rows))

    def order(row: Row) -> tuple[int, bool, Size, float]:
        each = row.measurement
        return workloads.index(row.workload), not each, each.size if each else Size(0), each.step_ms if each else 0

    lines, last = [], ("", "")
    for row in sorted(rows, key=order):
        each = row.measurement
        case = row.workload, size_cell(each.size) if each else ""
        names = [case[0] * (case[0] != last[0]), case[1] * (case != last)]
        choice = [title(row.backend), row.device.upper(), _RIGHT.get(row.verdict, row.verdict)]
        lines.append([*names, *choice, step_figure(each) if each else "", _memory(each)])
        last = case
    return Table(["Workload", "Batch", "Backend", "Device", "Right?", "ms a step", "Memory"], lines, right=[1, 5, 6])


def size_cell(size: Size) -> str:
    return f"{size.batch_size} at {size.image_size} px" if size.image_size else str(size.batch_size)


def _memory(measurement: Optional[Measurement]) -> str:
    if not measurement or not measurement.peak_memory_bytes:
        return ""
    held = filter(None, (measurement.peak_memory_bytes, measurement.card_memory_bytes))
    return " + ".join(f"{each / 1e9:.1f}" for each in held) + " GB"


def _remarks(rows: Sequence[Row]) -> Iterator[str]:
    """The findings have the words for what is wrong."""
    unchecked: dict[tuple[str, str], list[str]] = {}
    for row in rows:
        if row.verdict == "unproven" and row.detail:
            unchecked.setdefault((row.workload, row.detail), []).append(place(row.backend, row.device))
    for (workload, why), places in unchecked.items():
        yield f"{listed(list(dict.fromkeys(places)))} could not be checked on {workload}: {why}."


def _footer(report: Report, table: BackendTable) -> str:
    runs = [entrant.run for entrant in table.backends if entrant.run]
    stack = dict.fromkeys(f"{title(name)} {version}" for run in runs for name, version in run.versions.items())
    gpus = ", ".join(dict.fromkeys(run.gpu for run in runs if run.gpu))
    on_card = any(row.measurement and row.measurement.card_memory_bytes for row in table.rows)
    return (
        f"{', '.join(stack)}; GPU: {gpus or 'none'}. A GPU is checked against its own backend's CPU, and a CPU against "
        "the reference. Steps are medians, ± their spread, with the input left out. "
        f"Memory is the peak of the process{' + that of the card' * on_card}. "
        f"Took {report.probe.seconds if report.probe else 0:.0f} s."
    )
