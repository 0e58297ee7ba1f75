"""Is the fastest row of `probe --backend all` the one that a plain `fit` finds?

    python -m tools.benchmark_table --python ENV/bin/python

Each row's `fit` runs on NumPy arrays in a fresh process, which starts with that row's lines to paste.
"""

import argparse
import sys
from statistics import median

import tfdoctor
from tfdoctor.collect.live.calls import StartBackend
from tfdoctor.collect.live.session import Patient, Session
from tfdoctor.knowledge.backends import place
from tfdoctor.measure.workloads import named
from tools.benchmark_step_time import plain_fit

CASES = ("dense:32", "bert-base:8")


def fitted_ms(options, workload, row):
    with Session(Patient(options.python, 600), device="cpu", backend=row.backend) as session:
        lines = session.ask(StartBackend(row.backend, "cpu")).lines
    return median(plain_fit(options, workload, row.measurement, lines))


def agrees(options, name, batch):
    report = tfdoctor.probe(python=options.python, workloads=[name], batches=[int(batch)], backend="all", timeout=600)
    print(report, "\nrow                      table ms    fit ms  ratio", sep="\n", flush=True)
    times = {}
    for row in (row for row in report.table.rows if row.measurement):
        ours, theirs = row.measurement.step_ms, fitted_ms(options, named(name), row)
        times[place(row.backend, row.device)] = ours, theirs
        print(f"{place(row.backend, row.device):23} {ours:9.2f} {theirs:9.2f} {ours / theirs:6.2f}", flush=True)
    if len(times) < 2:
        sys.exit("Fewer than two rows were timed, so there is no fastest to find.")
    by_table, by_fit = (min(times, key=lambda row: times[row][column]) for column in (0, 1))
    print(f"Fastest in the table: {by_table}. By a plain fit: {by_fit}.\n", flush=True)
    return by_table == by_fit


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--python", required=True, help="an interpreter with Keras 3 and two or more backends")
    parser.add_argument("--case", action="append", metavar="WORKLOAD:BATCH", help=f"default: {' '.join(CASES)}")
    parser.add_argument("--seconds", type=float, default=5, help="how long each plain fit trains")
    parser.add_argument("--epochs", type=int, default=3, help="of each plain fit, after the one that traces")
    options = parser.parse_args()
    results = [agrees(options, *case.split(":")) for case in options.case or CASES]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
