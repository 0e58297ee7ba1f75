"""The statistics, the search and the advice, on recorded curves and on simulated devices.

h200-vs-xeon.jsonl holds every train_on_batch time, the first included, that we measured on an NVIDIA H200 and its
16-core Xeon host with Keras 3.16.
"""

import json
import math
import os
import random
from pathlib import Path
from statistics import median
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tfdoctor.collect.live.calls import Lines
from tfdoctor.measure.placement import advise, comparisons, suspects
from tfdoctor.measure.request import Request, affordable, search_seconds
from tfdoctor.measure.sampling import FIRST_LOOK, THOROUGH, Sampler
from tfdoctor.measure.search import Line, lines, next_size, undecided
from tfdoctor.measure.snippets import snippet
from tfdoctor.measure.statistics import faster, spread
from tfdoctor.measure.workloads import WORKLOADS
from tfdoctor.model.measurements import Crossover, GpuCheck, Measurement, Size, Switch

DENSE, RIGHT = WORKLOADS["dense"], GpuCheck("right")
RECORDED = [json.loads(line) for line in (Path(__file__).parent / "h200-vs-xeon.jsonl").read_text().splitlines()]
TIMES = st.lists(st.floats(0.01, 1e5), min_size=2, max_size=20)


def point(device, batch, samples, image=None):
    return Measurement("dense", device, batch, median(samples), tuple(samples), image)


def recorded(backend, workload):
    rows = [row for row in RECORDED if (row["backend"], row["workload"]) == (backend, workload)]
    return [point(row["device"], row["batch"], row["step_ms"][1:]) for row in rows]


def curve(speedups, image=None):
    """A GPU that takes 100 ms at every batch size, and is faster than the CPU by these factors."""
    return [
        point(device, batch, [ms * (1 + wobble / 200) for wobble in range(6)], image)
        for batch, speedup in speedups.items()
        for device, ms in (("cpu", 100 * speedup), ("gpu", 100))
    ]


def sampled(step_ms, rounds=THOROUGH, deadline=math.inf):
    """Runs the sampler on a clock of its own. Returns the samples and every turn."""
    turns = []

    def turn(device, steps, lead_in):
        turns.append((device, steps, step_ms(device)))
        return turns[-1][2]

    sampler = Sampler(turn, ["cpu", "gpu"], lambda: sum(steps * ms for _, steps, ms in turns) / 1000)
    sampler.until_settled(deadline, rounds)
    return sampler.samples, turns


def searched(line, speedup, ceiling=None):
    measurements = []
    while size := next_size(line, {each.size: each for each in comparisons(measurements)}, ceiling):
        measurements += curve({size.batch_size: speedup(size.batch_size)})
    return measurements


@pytest.mark.parametrize(
    ("backend", "workload", "advice", "bracket"),
    [
        ("jax", "cnn", "depends", (4, 16)),
        ("jax", "lstm", "depends", (16, 64)),
        ("jax", "mlp", "depends", (1024, 4096)),
        ("jax", "resnet50_32px", "gpu", None),
        ("torch", "mlp", "cpu", None),
        ("torch", "lstm", "gpu", None),
    ],
)
def test_recorded_curves_get_the_right_advice(backend, workload, advice, bracket):
    placement = advise(DENSE, recorded(backend, workload), RIGHT)
    assert placement.advice == advice
    assert placement.crossover == (bracket and Crossover("batch_size", *bracket))


def test_a_disturbed_point_is_not_believed_until_it_repeats():
    measurements = recorded("torch", "lstm")
    assert suspects(DENSE, measurements) == [Size(16)]
    assert {c.batch_size: c.faster for c in advise(DENSE, measurements, RIGHT).comparisons}[16] == "inconclusive"
    repeated = [replace(m, discarded_ms=m.samples_ms) if m.batch_size == 16 else m for m in measurements]
    assert suspects(DENSE, repeated) == []


def test_clean_recorded_curves_have_no_suspects():
    assert [suspects(DENSE, recorded("jax", name)) for name in ("cnn", "lstm", "resnet50_32px")] == [[], [], []]


def test_a_slow_last_point_and_a_lead_that_vanishes_are_suspects():
    assert suspects(DENSE, curve({8: 0.1, 16: 0.1, 32: 0.7})) == [Size(32)]
    assert suspects(DENSE, curve({8: 1.3, 32: 1.0})) == [Size(8)]


def test_a_first_step_650_times_too_slow_decides_nothing():
    for row in RECORDED:
        assert faster(row["step_ms"], row["step_ms"][1:]) in ("either", "inconclusive")


@pytest.mark.parametrize("deadline", [0, math.inf], ids=["hurried", "patient"])
@pytest.mark.parametrize("noise", [0.02, 0.1, 0.3])
def test_equal_devices_get_a_winner_in_at_most_one_run_in_twenty(noise, deadline):
    """A run has ten sizes. Each process has a bias of its own, and one sample in twenty is a stall."""
    rng, winners = random.Random(1), 0
    for _ in range(300):
        bias, measurements = {device: rng.lognormvariate(0, 0.02) for device in ("cpu", "gpu")}, []
        for batch in range(1, 11):
            samples, _ = sampled(
                lambda device, bias=bias: (
                    10 * bias[device] * rng.lognormvariate(0, noise) * (1 + 3 * (rng.random() < 0.05))
                ),
                deadline=deadline,
            )
            measurements += [point(device, batch, samples[device]) for device in samples]
        verdicts = {each.faster for each in comparisons(measurements)} | {advise(DENSE, measurements, RIGHT).advice}
        winners += bool({"cpu", "gpu", "depends"} & verdicts)
    assert winners <= 15


def test_three_noisy_samples_decide_a_wide_difference_and_no_narrow_one():
    assert faster([100, 130, 90], [220, 300, 240]) == "cpu"
    assert faster([100, 130, 90], [180, 300, 240]) == "inconclusive"
    assert faster([100, 130], [220, 300]) == "inconclusive"


@pytest.mark.parametrize(
    ("speedups", "advice"),
    [
        ([0.75, 0.75, 0.8, 0.7, 0.8], "cpu"),
        ([1.3, 1.35, 1.4, 1.3, 1.25], "gpu"),
        ([0.92, 1.08, 0.92, 1.08, 1.08], "either"),
        ([0.7, 0.7, 0.7, 0.7, 1.1], "cpu"),
        ([0.7, 0.7, 0.75, 0.7, 1.4], "depends"),
        ([0.7, 1.3, 0.7, 1.3, 0.7], "inconclusive"),
        ([0.75, 0.9, 1.0, 1.1, 1.35], "inconclusive"),
    ],
)
def test_sizes_that_decide_nothing_alone_decide_together_if_they_lean_one_way(speedups, advice):
    measurements = [
        point(device, 8 << index, [ms * wobble for wobble in (0.85, 1, 1.02, 1.2)])
        for index, speedup in enumerate(speedups)
        for device, ms in (("cpu", 100 * speedup), ("gpu", 100))
    ]
    assert {each.faster for each in comparisons(measurements)} == {"inconclusive"}
    assert advise(DENSE, measurements, RIGHT).advice == advice


def test_a_difference_of_a_third_is_found_through_ordinary_noise():
    rng = random.Random(2)
    runs = [
        sampled(lambda device: {"cpu": 13.3, "gpu": 10}[device] * rng.lognormvariate(0, 0.08))[0] for _ in range(100)
    ]
    assert sum(faster(samples["cpu"], samples["gpu"]) == "gpu" for samples in runs) >= 95


def test_sampling_alternates_and_stops_when_steady():
    samples, turns = sampled({"cpu": 2.0, "gpu": 500.0}.get)
    assert samples == {"cpu": [2.0] * 4, "gpu": [500.0] * 4}
    assert [turn[:2] for turn in turns[:5]] == [("cpu", 1), ("cpu", 50), ("gpu", 1), ("gpu", 1), ("cpu", 50)]


def test_sampling_stops_when_out_of_time_or_patience():
    rng = random.Random(3)
    noisy = lambda _: 1000 * rng.lognormvariate(0, 0.6)  # noqa: E731
    assert len(sampled(noisy, deadline=1)[0]["cpu"]) == 3
    assert len(sampled(noisy, FIRST_LOOK)[0]["cpu"]) == FIRST_LOOK.most
    assert len(sampled(noisy)[0]["cpu"]) == THOROUGH.most


@given(TIMES, TIMES, st.sampled_from([0.25, 4, 1024]))
def test_the_verdict_is_symmetric_and_has_no_unit(cpu, gpu, scale):
    verdict = faster(cpu, gpu)
    assert faster(gpu, cpu) == {"cpu": "gpu", "gpu": "cpu"}.get(verdict, verdict)
    assert faster([scale * ms for ms in cpu], [scale * ms for ms in gpu]) == verdict
    assert faster(cpu, cpu) not in ("cpu", "gpu")
    assert spread(cpu) >= -1e-9


def test_one_sample_decides_nothing():
    assert (faster([1], [100]), spread([1])) == ("inconclusive", 0)


@pytest.mark.parametrize("crossing", [12, 24, 48, 100, 400, 1500, 6000])
def test_the_search_brackets_a_crossover_between_neighbours(crossing):
    (line,) = lines(DENSE, quick=False)
    measurements = searched(line, lambda batch: 1.4 if batch > crossing else 0.7)
    crossover = advise(DENSE, measurements, RIGHT).crossover
    assert crossover.low < crossing < crossover.high == 2 * crossover.low
    assert len(measurements) / 2 <= 7 < len(line.sizes)


def test_the_search_stops_early_for_a_winning_gpu_and_never_passes_its_ceiling():
    (line,) = lines(DENSE, quick=False)
    assert {m.batch_size for m in searched(line, lambda _: 3)} == {8, 32}
    assert {m.batch_size for m in searched(line, lambda _: 0.3, Size(512))} == {8, 32, 128, 256}
    assert {m.batch_size for m in searched(Line((Size(3), Size(5), Size(7)), every=True), lambda _: 3)} == {3, 5, 7}


@pytest.mark.parametrize("name", ["bert-reduced", "bert-base", "distilbert"])
def test_quick_keeps_every_bert_to_small_batches(name):
    assert lines(WORKLOADS[name], quick=True) == [Line((Size(4), Size(16), Size(64)))]


def test_quick_spends_spare_time_on_larger_images():
    assert lines(WORKLOADS["resnet50"], quick=True) == [Line(tuple(Size(16, px) for px in (32, 64, 128, 224)))]


def test_advice_names_its_sizes():
    placement = advise(DENSE, curve({16: 0.5, 32: 0.8, 64: 1.5}), RIGHT)
    assert placement.reason == (
        "The GPU starts to win somewhere from batch 32 to 64. "
        "The CPU is 1.2 to 2.0× faster at batch 16 to 32; the GPU is 1.5× faster at batch 64."
    )
    images = [m for px, speedup in {32: 0.5, 64: 1.0, 128: 2.0}.items() for m in curve({16: speedup}, px)]
    placement = advise(DENSE, images, RIGHT)
    assert (placement.advice, placement.crossover) == ("depends", Crossover("image_size", 64, 128))
    assert "At batch 16, the CPU is 2.0× faster at 32 px; they are level at 64 px" in placement.reason


@pytest.mark.parametrize(
    ("check", "advice"),
    [(None, "cpu"), ("wrong", "cpu"), ("fell-back", "cpu"), ("failed", "cpu"), ("unproven", "inconclusive")],
)
def test_speed_alone_never_earns_the_gpu(check, advice):
    assert advise(DENSE, curve({8: 50, 32: 60}), check and GpuCheck(check)).advice == advice


def test_a_gpu_that_could_not_be_checked_can_still_lose():
    placement = advise(DENSE, curve({8: 0.5}), GpuCheck("unproven", "it is random"))
    assert placement.advice == "cpu"
    assert placement.reason.endswith("it is random. Only its speed is known. The CPU is 2.0× faster at batch 8.")


def test_level_reversed_and_noisy_curves():
    assert advise(DENSE, curve({8: 1.0, 32: 1.05}), RIGHT).advice == "either"
    level_then_ahead = advise(DENSE, curve({8: 1.0, 32: 2.0}), RIGHT)
    assert (level_then_ahead.advice, level_then_ahead.crossover) == ("depends", Crossover("batch_size", 8, 32))
    reversed_twice = [replace(m, discarded_ms=(1.0,)) for m in curve({8: 2, 32: 0.5})]
    assert advise(DENSE, reversed_twice, RIGHT).advice == "inconclusive"
    unsure = [point("cpu", 128, [100, 150, 220]), point("gpu", 128, [60, 100, 140])]
    assert advise(DENSE, curve({8: 1.0, 32: 1.05}) + unsure, RIGHT).advice == "inconclusive"
    noisy = advise(DENSE, [point("cpu", 8, [5, 10, 20]), point("gpu", 8, [4, 8, 30])], RIGHT)
    assert (noisy.advice, undecided(noisy)) == ("inconclusive", [Size(8)])


@pytest.mark.parametrize(
    ("speedups", "load"),
    [
        ({16: 0.5, 64: 2.0}, 32),
        ({16: 0.5, 32: 0.8, 64: 1.5}, 41),
        ({8: 0.7, 32: 0.9, 128: 1.1, 256: 1.5}, 66),
        ({8: 1.02, 32: 0.9, 64: 0.99, 128: 2.0}, 65),
        ({8: 1.02, 32: 1.1, 64: 2.0}, 8),
    ],
)
def test_the_lines_switch_where_the_curves_cross_and_not_where_the_lead_is_proven(speedups, load):
    assert advise(DENSE, curve(speedups), RIGHT).switch == Switch(load)


LINES = Lines(start="import os", cpu='os.environ["KERAS_TORCH_DEVICE"] = "cpu"')


def chosen_by(code, **yours):
    """Runs the lines for PyTorch with the reader's own sizes."""
    lines = [line for line in code.splitlines() if not line.endswith("# yours")]
    with mock.patch.dict(os.environ, KERAS_TORCH_DEVICE="gpu"):
        exec("\n".join(lines), yours)
        return os.environ["KERAS_TORCH_DEVICE"]


def test_the_lines_for_a_cnn_weigh_its_image_size_with_its_batch_size():
    measurements = curve({4: 0.5, 16: 0.7, 64: 1.5}, 32) + curve({16: 1.6}, 64) + curve({16: 4.0}, 128)
    code = snippet(advise(DENSE, measurements, RIGHT), LINES)
    chosen = {
        (batch, side): chosen_by(code, batch_size=batch, image_size=side)
        for batch, side in [(4, 32), (16, 32), (64, 32), (16, 64), (16, 224)]
    }
    assert [size for size, device in chosen.items() if device == "cpu"] == [(4, 32), (16, 32)]


@pytest.mark.parametrize(
    ("by_batch", "by_side"),
    [
        ({64: 0.6, 256: 0.7, 512: 1.4}, {64: 1.6, 128: 3}),
        ({512: 0.6, 2048: 0.7}, {64: 1.4, 128: 3}),
        ({32: 1.5, 128: 3}, {64: 0.6, 128: 0.7, 224: 1.4}),
        ({32: 1.5, 128: 3}, {64: 0.6, 224: 0.7}),
    ],
)
def test_the_lines_for_a_cnn_follow_each_winner_where_pixels_and_examples_weigh_differently(by_batch, by_side):
    measurements = curve({16: 0.5, **by_batch}, 32) + [m for px, by in by_side.items() for m in curve({16: by}, px)]
    placement = advise(DENSE, [replace(m, discarded_ms=(1.0,)) for m in measurements], RIGHT)
    code = snippet(placement, LINES)
    for each in placement.comparisons:
        assert chosen_by(code, batch_size=each.batch_size, image_size=each.image_size) == each.faster


def test_a_cpu_that_seems_well_ahead_at_a_small_size_is_not_passed_over():
    noisy = [point("cpu", 8, [30, 60, 110]), point("gpu", 8, [70, 100, 140])]
    placement = advise(DENSE, noisy + curve({32: 1.5, 128: 3}), RIGHT)
    assert placement.comparisons[0].faster == "inconclusive"
    assert (placement.advice, placement.crossover) == ("depends", Crossover("batch_size", 8, 32))


def test_a_gpu_that_seems_well_ahead_at_the_largest_sizes_is_not_hidden_there():
    noisy = [point("cpu", 512, [90, 120, 160]), point("gpu", 512, [70, 100, 140])]
    placement = advise(DENSE, curve({8: 0.6, 32: 0.7, 128: 0.9}) + noisy, RIGHT)
    assert placement.reason.startswith("The GPU likely starts to win somewhere from batch 128 to 512.")
    assert [chosen_by(snippet(placement, LINES), batch_size=batch) for batch in (128, 512)] == ["cpu", "gpu"]
    assert advise(DENSE, curve({8: 0.6, 32: 0.7, 512: 1.05}), RIGHT).advice == "cpu"


def test_only_sizes_that_their_neighbours_do_not_settle_are_sampled_further():
    def noisy(batch, speedup):
        return [point("cpu", batch, [speedup * ms for ms in (70, 100, 140)]), point("gpu", batch, [70, 100, 140])]

    below = noisy(8, 0.9) + curve({16: 0.8})
    assert undecided(advise(DENSE, below + noisy(32, 0.8), RIGHT)) == [Size(32)]
    assert undecided(advise(DENSE, below + noisy(32, 1.0) + curve({64: 1.3}) + noisy(128, 1.4), RIGHT)) == [Size(32)]
    assert undecided(advise(DENSE, noisy(8, 1.15) + curve({16: 0.8}), RIGHT)) == [Size(8)]


def test_level_never_covers_a_difference_of_a_fifth():
    rng = random.Random(4)
    runs = [
        sampled(lambda device: {"cpu": 12.2, "gpu": 10}[device] * rng.lognormvariate(0, 0.05))[0] for _ in range(200)
    ]
    assert sum(faster(samples["cpu"], samples["gpu"]) == "either" for samples in runs) <= 10


@given(st.dictionaries(st.tuples(st.sampled_from([2, 16, 64]), st.sampled_from([32, 64])), st.tuples(TIMES, TIMES)))
def test_any_timings_give_lines_that_run_and_follow_the_advice(timings):
    measurements = [
        point(device, batch, samples, side)
        for (batch, side), both in timings.items()
        for device, samples in zip(("cpu", "gpu"), both)
    ]
    placement = advise(DENSE, measurements, RIGHT)
    assert (placement.advice == "depends") == bool(placement.crossover) == bool(placement.switch)
    chosen = chosen_by(snippet(placement, LINES), batch_size=64, image_size=64)
    assert (chosen == "cpu") == (placement.default == "cpu")


def test_a_disturbed_point_moves_neither_the_bracket_nor_the_lines():
    disturbed = [point("cpu", 16, [500, 501, 502]), point("gpu", 16, [100, 101, 102])]
    clean = curve({8: 0.4, 32: 0.5, 128: 2.0})
    placement = advise(DENSE, clean + disturbed, RIGHT)
    assert (placement.crossover, placement.switch) == (Crossover("batch_size", 32, 128), Switch(64))


def test_plain_probe_picks_what_fits_its_time():
    request = Request()

    def chosen(seconds, pace):
        return [each.name for each in affordable(request.required, request.optional, seconds, pace)]

    assert chosen(1, 1) == ["dense", "bert-reduced", "resnet50"]
    assert "cnn" in chosen(300, 1) and "bert-large" not in chosen(300, 1)
    assert chosen(300, 0.1) == list(WORKLOADS)


def test_heavy_workloads_do_not_starve_a_light_one():
    assert search_seconds(DENSE, [WORKLOADS["bert-large"]], 300, 3) == 75
