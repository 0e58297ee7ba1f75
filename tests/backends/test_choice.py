"""Which backend `check` examines. Keras's own rules decide, and TensorFlow's environments stay TensorFlow's."""

import pytest
from msgspec.structs import replace

from tests.support.cli import tfdoctor
from tests.support.snapshots import HEALTHY, mac
from tfdoctor.collect.installed.backend import with_backend
from tfdoctor.commands.check import check_snapshot
from tfdoctor.commands.fix import _with_choice_left
from tfdoctor.history.compare import compare
from tfdoctor.model.findings import Area

TORCH = {"keras": "3.16.0", "torch": "2.14.1"}
BOTH = {**TORCH, "jax": "0.10.2", "jaxlib": "0.10.2"}


@pytest.fixture
def chosen(tmp_path, monkeypatch):
    monkeypatch.setenv("KERAS_HOME", str(tmp_path))

    def snapshot(versions, variable=None, settings=None, asked=None, **variables):
        if settings is not None:
            (tmp_path / "keras.json").write_text(settings, encoding="utf-8")
        variables.update({} if variable is None else {"KERAS_BACKEND": variable}, TURN_OFF_REMAPPER="1")
        return with_backend(mac(versions, variables=variables), asked)

    return snapshot


def errors(snapshot):
    return [finding for finding in check_snapshot(snapshot).findings if finding.severity == "error"]


@pytest.mark.parametrize(
    ("variable", "asked", "name", "why"),
    [
        (None, None, "jax", "keras.json names jax"),
        ("", None, "jax", "keras.json names jax"),
        ("torch", None, "torch", "KERAS_BACKEND is torch"),
        ("torch", "jax", "jax", "--backend names it"),
    ],
)
def test_the_option_beats_the_variable_which_beats_the_file(chosen, variable, asked, name, why):
    snapshot = chosen(BOTH, variable, '{"backend": "jax"}', asked)
    report = check_snapshot(snapshot)
    assert (snapshot.backend_name, report.exit_code) == (name, 0)
    assert report.overview[Area.BACKEND].endswith(why)
    assert not {Area.TENSORFLOW, Area.PLUGIN} & {*report.overview, *(skip.area for skip in report.skipped)}


@pytest.mark.parametrize(
    ("settings", "found"),
    [
        (None, "neither KERAS_BACKEND nor keras.json"),
        ('{"backend": "tensorflow"}', "names tensorflow"),
        ('\ufeff{"backend": "torch"}', "Keras cannot read"),  # as Keras cannot
        ("[", "Keras cannot read"),
        ('{"backend": "plaidml.keras.backend"}', "names plaidml"),
        ('{"backend": null}', "names None"),
    ],
)
def test_keras_without_tensorflow_is_told_to_choose_what_is_installed(chosen, settings, found):
    (finding,) = errors(chosen(TORCH, settings=settings))
    assert (finding.id, finding.fix.commands) == ("backend.not-chosen", ("export KERAS_BACKEND=torch",))
    assert found in finding.evidence["found"]
    assert errors(chosen(TORCH, "torch")) == []


def test_a_misspelt_backend_is_given_its_name(chosen):
    (finding,) = errors(chosen(TORCH, "pytorch"))
    assert finding.summary == "Keras has no backend named 'pytorch'. PyTorch's name is torch"


@pytest.mark.parametrize(
    ("versions", "options"),
    [
        (TORCH, {"asked": "tensorflow"}),
        (TORCH, {"variable": "tensorflow"}),
        ({"torch": "2.14.1"}, {}),
        ({"keras": "3.16.0"}, {}),
        ({}, {"settings": '{"backend": "torch"}'}),
    ],
)
def test_whoever_may_want_tensorflow_is_still_told_that_it_is_missing(chosen, versions, options):
    assert [finding.id for finding in errors(chosen(versions, **options))] == ["tensorflow.missing"]


@pytest.mark.parametrize(
    ("versions", "options"),
    [
        ({**HEALTHY, "torch": "2.14.1"}, {}),
        ({**HEALTHY, "torch": "2.14.1"}, {"variable": "torch", "TF_USE_LEGACY_KERAS": "1"}),
        ({**HEALTHY, "torch": "2.14.1", "keras": "2.15.0"}, {"variable": "torch"}),
    ],
)
def test_tensorflow_is_examined_whenever_its_keras_runs_on_it(chosen, versions, options):
    assert chosen(versions, **options).backend is None


@pytest.mark.parametrize(
    ("options", "summary"),
    [
        ({"variable": "jax"}, "Keras is told to use JAX, which is not installed"),
        ({"settings": '{"backend": "plaidml.keras.backend"}'}, "Keras has no backend named 'plaidml.keras.backend'"),
    ],
)
def test_a_backend_that_is_not_there_is_a_warning_beside_a_healthy_tensorflow(chosen, options, summary):
    report = check_snapshot(chosen(HEALTHY, **options))
    (finding,) = (each for each in report.findings if each not in check_snapshot(mac()).findings)
    assert (report.exit_code, finding.severity, finding.summary) == (0, "warning", summary)
    assert finding.fix.commands == ("export KERAS_BACKEND=tensorflow",)
    for name in ("tensorflow", "numpy"):
        assert check_snapshot(chosen(HEALTHY, name)).findings == check_snapshot(mac()).findings


def test_a_chosen_backend_beside_tensorflow_is_followed_and_not_compared_with_it(chosen):
    broken = {**HEALTHY, "tensorflow": "2.20.0", **TORCH}
    before, after = check_snapshot(chosen(broken)), check_snapshot(chosen(broken, "torch"))
    assert (before.exit_code, after.exit_code) == (1, 0)
    assert "--backend tensorflow" in after.overview[Area.BACKEND]
    assert [change.name for change in compare(before, after)] == ["KERAS_BACKEND"]


def test_a_backend_that_has_no_rows_is_never_called_healthy_or_broken(chosen):
    report = check_snapshot(chosen(TORCH, "mlx"))
    assert (report.exit_code, report.findings) == (3, ())


def test_this_machines_keras_json_says_nothing_about_another_machines_tree(chosen):
    here = chosen(BOTH, settings='{"backend": "jax"}')
    tree = with_backend(replace(here, backend=None, platform=replace(here.platform, foreign=True)))
    assert (here.backend.wanted, tree.backend.wanted) == ("", "tensorflow")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--backend", "pytorch"], "not one of tensorflow, torch, jax"),
        (["--backend", "jax", "--from", "report.json"], "--backend cannot"),
        (["--backend", "jax", "--model", "model.keras"], "probe --backend"),
    ],
)
def test_bad_uses_of_the_option_are_refused(arguments, message):
    result = tfdoctor("check", *arguments)
    assert result.code == 2
    assert message in " ".join(result.err.split())


@pytest.mark.parametrize(
    ("variable", "asked", "line"),
    [
        (None, "torch", "KERAS_BACKEND=torch"),
        ("torch", "tensorflow", "KERAS_BACKEND=tensorflow"),
        ("torch", "torch", ""),
        ("torch", None, ""),
        (None, None, ""),
    ],
)
def test_a_repair_says_if_keras_will_not_take_the_backend_that_was_mended(chosen, variable, asked, line):
    plan = _with_choice_left(check_snapshot(chosen({**HEALTHY, **TORCH}, variable, asked=asked))).plan
    assert [line in note for note in (plan.notes if plan else ())] == [True] * bool(line)
