"""The GPU's check, the published figures, the options and the page. None of it needs TensorFlow."""

from datetime import datetime, timezone
from html.parser import HTMLParser
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.support.cli import tfdoctor, tfdoctor_json
from tests.support.environments import empty_environment
from tests.support.snapshots import mac
from tfdoctor.checks.probe import judge_machine, judge_probe
from tfdoctor.checks.program import judge_program
from tfdoctor.commands.probe_request import make_request
from tfdoctor.history.store import remember
from tfdoctor.knowledge.references import matching, references
from tfdoctor.measure.agreement import Fingerprint, compare
from tfdoctor.measure.workloads import WORKLOADS
from tfdoctor.model.base import InputError
from tfdoctor.model.changes import Change
from tfdoctor.model.measurements import Comparison, Conditions, GpuCheck, Measurement, Placement, ProbeRun, Switch
from tfdoctor.model.program import Epoch, ProgramRun
from tfdoctor.model.report import Report, Status
from tfdoctor.render.document import Card, Chart, Checklist, Code, Heading, Paragraph, Steps, Table
from tfdoctor.render.formats import Format, render
from tfdoctor.render.html import to_fragment, to_html

VALUES = {"outputs": [[1.0, -2.0]], "gradients": [[0.5, 0.25], [0.002, 0.001], [1e-12, 0.0]]}
CPU = Fingerprint(VALUES)


def gpu(gpu_ops=("MatMul",), cpu_ops=(), **values):
    return Fingerprint({**VALUES, **values}, gpu_ops, cpu_ops)


@pytest.mark.parametrize(
    ("seen", "result"),
    [
        (gpu(outputs=[[1.0001, -2.0]]), "right"),
        (gpu(gradients=[[0.5, 0.25], [0.002, 0.001], [-3e-12, 1e-12]]), "right"),
        (gpu(cpu_ops=("Erf", "Cumsum", "TopKV2")), "right"),
        (gpu(outputs=[[1.1, -2.2]]), "wrong"),
        (gpu(outputs=[None]), "wrong"),
        (gpu(gradients=[[0.5, 0.25], [0.0, 0.0], [0.0, 0.0]]), "wrong"),
        (gpu(("Relu", "AddV2", "Mul"), ("_FusedMatMul",)), "right"),
        (gpu(()), "unproven"),
    ],
)
def test_the_gpu_must_match_the_cpu_and_do_the_work(seen, result):
    assert compare(CPU, seen).result == result


def test_a_model_that_is_not_finite_on_the_cpu_proves_nothing():
    assert compare(Fingerprint({"outputs": [None]}), gpu(outputs=[None])).result == "unproven"


def test_published_figures_show_only_where_the_settings_match():
    same = Measurement("resnet50", "gpu", 128, 1000, image_size=224)
    assert [row.per_second for row in matching([same])] == [140]
    for change in ({"batch_size": 32}, {"image_size": 128}, {"mode": "xla"}, {"device": "cpu"}):
        assert matching([replace(same, **change)]) == ()
    assert {row.workload for row in references()} <= set(WORKLOADS)
    run = ProbeRun(references=matching([same]))
    report = Report(
        command="probe", status=Status.OK, measurements=(same,), placement=(Placement("resnet50", "gpu"),), probe=run
    )
    assert "this GPU gave 128; published for M1 Max, 32-core GPU, 2021: 140 examples/s" in render(
        report, Format.MARKDOWN
    )


def probed(*placements, **more):
    measured = (Measurement(p.workload, device, 8, 10) for p in placements for device in ("cpu", "gpu"))
    return Report(command="probe", status=Status.OK, measurements=tuple(measured), placement=placements, **more)


def unproven(name, speedup, check="right"):
    compared = (Comparison(8, None, "inconclusive", speedup),)
    return Placement(name, "inconclusive", comparisons=compared, check=GpuCheck(check))


@pytest.mark.parametrize(
    ("speedup", "check", "told"),
    [
        (1.8, "right", "Likely the GPU"),
        (1 / 1.8, "right", "Likely the CPU"),
        (1.02, "right", "Likely either device"),
        (5, "unproven", "Use the CPU for now"),
    ],
)
def test_unproven_timings_still_give_a_default(speedup, check, told):
    assert told in render(probed(unproven("dense", speedup, check)), Format.TEXT)


@pytest.mark.parametrize(
    ("run", "others", "told"),
    [
        (ProbeRun(quick=True), [Placement("cnn", "cpu")], "probe it by itself and without --quick."),
        (ProbeRun(seconds=85, budget_seconds=90), [], "probe it with a --budget above 90s."),
        (ProbeRun(seconds=20, budget_seconds=90), [], "though the budget was enough."),
    ],
)
def test_only_the_untried_ways_to_more_samples_are_suggested(run, others, told):
    assert told in render(probed(unproven("dense", 1.3), *others, probe=run), Format.MARKDOWN)
    assert told not in render(probed(unproven("dense", 1.3, "unproven"), *others, probe=run), Format.MARKDOWN)


def test_only_the_conditions_that_held_are_to_be_changed():
    (finding,) = judge_machine(ProbeRun(before=Conditions(on_battery=True)), measured=True, require_gpu=False)
    assert finding.fix.text == "To rule that out, probe again on mains power."


@pytest.mark.parametrize(
    ("faster", "verdict", "told"),
    [("gpu", "✓ Use the GPU from about batch 90 for dense.", "timings are clear"), ("inconclusive", "· ", "Likely")],
)
def test_a_crossover_is_named_with_how_sure_it_is(faster, verdict, told):
    compared = (Comparison(8, None, "cpu", 0.5), Comparison(512, None, faster, 2))
    placement = Placement("dense", "depends", comparisons=compared, check=GpuCheck("right"), switch=Switch(90))
    text = render(probed(placement), Format.TEXT)
    assert text.startswith(verdict) and told in text


def test_the_verdict_has_no_tick_above_a_problem():
    run = ProbeRun(workarounds=("no-fusion",))
    report = probed(Placement("dense", "gpu"), probe=run, findings=tuple(judge_probe(run, (), require_gpu=False)))
    assert render(report, Format.TEXT).startswith("! Use the GPU for dense. The GPU is right only with the fix below.")
    assert render(replace(probed(), status=Status.INCOMPLETE), Format.TEXT).startswith("- Nothing was measured")


def test_a_program_gets_its_verdict_first_and_its_recurrent_layers_by_name():
    placement = Placement("program", "cpu", check=GpuCheck("right", cpu_ops=("CudnnRNNV3",)))
    epochs = tuple(Epoch(device, 10, 0, steps=20, seconds=s) for device, s in (("cpu", 2), ("gpu", 3)))
    text = render(probed(placement, program=ProgramRun("train.py", device="gpu", epochs=epochs)), Format.MARKDOWN)
    assert "An epoch takes about 2 s on the CPU" in text
    assert text.startswith("**✓ Use the CPU for train.py.**") and "LSTM and GRU" in text and "Cudnn" not in text


def test_the_answer_comes_first_and_the_timings_on_request():
    report = probed(Placement("dense", "cpu"), unproven("cnn", 1.8))
    text, page = render(report, Format.TEXT), render(report, Format.HTML)
    assert text.startswith("✓ Use the CPU for dense; the GPU for cnn (likely).") and "ms a step" not in text
    assert "ms a step" in render(report, Format.TEXT, verbose=True)
    assert page.index("Use the CPU for dense") < page.index("ms a step")


def test_a_slower_step_than_last_time_is_no_fault_of_this_probe():
    since = datetime.now(timezone.utc)
    slower = Change("speed", "dense", "1 ms", "2 ms", summary="dense: slower", trend="worse", since=since)
    assert "· dense: slower" in render(probed(Placement("dense", "cpu"), changes=(slower,)), Format.TEXT)


def test_a_saved_probe_is_shown_again():
    assert tfdoctor("probe", "--from", "last").code == 2
    report = remember(probed(Placement("dense", "cpu"), snapshot=mac()))
    Path("probe.json").write_text(render(report, Format.JSON))
    for source in ("last", "probe.json"):
        assert "Use the CPU for dense" in tfdoctor("probe", "--from", source, "--format", "html").out
    Path("check.json").write_text(render(replace(report, command="check"), Format.JSON))
    assert tfdoctor("probe", "--from", "check.json").code == 2


def test_options_read_as_people_write_them(tmp_path):
    (tmp_path / "my net.py").touch()
    request = make_request(
        model=f"{tmp_path}/my net.py:build",
        input_shapes=["(28, 28, 1)", "4x4"],
        workloads=["ResNet50", "resnet50"],
        budget="1.5m",
        memory_limit="1500 MB",
    )
    assert [workload.name for workload in request.workloads] == ["my net.py:build", "resnet50"]
    assert request.workloads[0].options["shapes"] == [[28, 28, 1], [4, 4]]
    assert (request.seconds, request.memory_limit_bytes) == (90, 1_500_000_000)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"workloads": ["vgg"]}, "choose from dense"),
        ({"batches": [0]}, "--batch must be"),
        ({"image_size": 8}, "--image-size must be"),
        ({"image_size": 64, "workloads": ["dense"]}, "--image-size is for"),
        ({"budget": "soon"}, "such as 90s"),
        ({"budget": "0"}, "above 0"),
        ({"memory_limit": "150000"}, "this machine has"),
        ({"backends": ["jax", "mxnet"]}, "one of tensorflow, torch, jax"),
        ({"backends": ["torch"], "compare": ["xla"]}, "for TensorFlow"),
        ({"model": "train.py"}, "file.py:function"),
        ({"model": "gone.keras"}, "no such file"),
        ({"input_shapes": ["3"]}, "needs it"),
    ],
)
def test_bad_options_say_what_to_pass(options, message):
    with pytest.raises(InputError, match=message):
        make_request(**options)


def test_list_names_every_workload_and_labels_the_reduced_bert():
    listed = {row["name"]: row["title"] for row in tfdoctor_json("probe", "--list").json["probe"]["workloads"]}
    assert list(listed) == list(WORKLOADS)
    assert listed["bert-reduced"].startswith("Reduced BERT")


@pytest.mark.parametrize(
    ("backend", "fix"), [("tensorflow", "tfdoctor check"), ("torch", "tfdoctor check --backend torch")]
)
def test_a_missing_backend_is_one_finding(tmp_path, backend, fix):
    result = tfdoctor("probe", "--quick", "--backend", backend, "--python", empty_environment(tmp_path / "env").python)
    assert result.code == 1
    assert result.out.count("[probe.cannot-start]") == 1
    assert fix in result.out and backend in result.out


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


def test_outside_text_stays_text_in_every_block_and_the_page_asks_for_nothing():
    text = '"><script src=x>\x1b[31m</pre>'
    blocks = [
        Heading(text),
        Paragraph(text),
        Code(text),
        Checklist([("ok", text, text)]),
        Card("error", text, text, [(text, text), ("", Code(text))]),
        Steps([(text, [Code(text)])]),
        Table([text], [[text]]),
        Chart(text, text, text, {text: {1: 5, 4: 20}}),
    ]
    page = Page(to_html(blocks, text))
    assert "script" not in page.tags and not page.attributes & {"src", "href"}
    assert "\x1b" not in page.text and page.text.count("<script src=x>") >= 20
    assert "polyline" in page.tags and "html" not in Page(to_fragment(blocks)).tags


@pytest.mark.parametrize("points", [{}, {8: 0}, {0: 1e-4, 1: 2e-4}, {1: 1e9, 2: 1}])
def test_any_chart_can_be_drawn(points):
    assert to_fragment([Chart("Speed", "batch", "examples/s", {"CPU": points})]).count("<circle") == len(points) + bool(
        points
    )


@pytest.mark.parametrize(
    ("error", "advice"),
    [("ModuleNotFoundError: No module named 'cv2'", "--python"), ("No module named 'tensorflow.contrib'", "Mend")],
)
def test_a_program_that_lacks_a_module_is_not_told_to_mend_itself(error, advice):
    (finding,) = judge_program(ProgramRun("train.py", crash=error), ProbeRun(), measured=False)
    assert [word for word in ("--python", "Mend") if word in finding.fix.text] == [advice]
