"""The checks of host, Python and requirements, on snapshots."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from packaging.specifiers import SpecifierSet

from tests.support.snapshots import HEALTHY, changed, finding_ids, findings, mac
from tfdoctor.checks import host, python, requirements
from tfdoctor.checks.runner import check_kinds, judge, link_causes, merge
from tfdoctor.knowledge.tables import load_matrices
from tfdoctor.model.base import NOT_COLLECTED, Unavailable
from tfdoctor.model.findings import Area, Severity
from tfdoctor.model.runtime import Runtime
from tfdoctor.model.versions import matches, parse

TRAINED = Runtime(imported=True, trained=True)


def roots(snapshot):
    return [f.id for f in judge(snapshot, load_matrices()).findings if f.severity != "info" and not f.caused_by]


def test_a_healthy_mac_is_quiet_and_described():
    report = judge(changed(mac(), "host", gpu_cores=10), load_matrices())
    assert report.status == "ok"
    assert report.overview[Area.HOST] == "macOS 15.6.1 (24G90), Apple M2, 10-core GPU, 16 GB, Metal 3"


def test_intel_python_on_apple_silicon():
    snapshot = changed(mac(), "interpreter", arch="x86_64")
    assert [f.severity for f in findings(python.python_is_native, snapshot)] == ["error"]
    assert [f.severity for f in findings(python.python_is_native, replace(snapshot, runtime=TRAINED))] == ["warning"]
    assert finding_ids(python.python_is_native, mac(arch="x86_64")) == []


def test_missing_developer_tools_matter_only_to_apples_python():
    snapshot = changed(mac(), "host", developer_tools=False)
    assert roots(snapshot) == []
    dead = replace(snapshot, interpreter=Unavailable("its link leads nowhere"))
    assert roots(changed(dead, "target", base_python="/opt/homebrew/bin")) == ["python.dead"]
    apples = changed(dead, "target", base_python="/Library/Developer/CommandLineTools/usr/bin")
    assert roots(apples) == ["host.developer-tools"]
    xcodes = changed(dead, "target", base_python="/Applications/Xcode.app/Contents/Developer/usr/bin")
    assert roots(xcodes) == ["python.dead"]


def test_an_intel_environment_stranded_without_rosetta():
    snapshot = mac({"tensorflow": "2.16.2"}, macos="27.0", interpreter=Unavailable("Bad CPU type in executable"))
    assert roots(changed(snapshot, "platform", arch="x86_64")) == ["host.rosetta-missing"]
    assert roots(changed(mac(), "host", rosetta_installed=False)) == []


def test_emulation_is_an_error_only_when_the_import_fails():
    snapshot = changed(mac(), "host", system="linux", emulated=True)
    for runtime, severity in ((NOT_COLLECTED, "warning"), (TRAINED, "warning"), (Runtime(), "error")):
        (finding,) = findings(host.processor_is_not_emulated, replace(snapshot, runtime=runtime))
        assert finding.severity == severity


def test_an_old_sdk_is_mentioned_only_to_someone_who_has_yet_to_install():
    for versions, expected in ((HEALTHY, []), ({}, ["python.version-compat"])):
        snapshot = changed(mac(versions), "interpreter", reported_macos="10.16")
        assert finding_ids(python.python_sees_the_true_macos, snapshot) == expected


@pytest.mark.parametrize(
    ("tensorflow", "needs", "version", "summary", "severity"),
    [
        ("2.15.0", "numpy>=1.23.5,<2.0.0", "2.0.2", "numpy 2.0.2 is too new", "error"),
        ("2.15.0", "numpy>=1.23.5,<2.0.0", "2.0.0rc1", "numpy 2.0.0rc1 is too new", "error"),
        ("2.13.0", "numpy>=1.22,<=1.24.3", "1.26.4", "numpy 1.26.4 is too new", "warning"),
        ("2.19.0", "numpy>=1.26.0,<2.2.0", "2.3.0", "numpy 2.3.0 is too new", "warning"),
        ("2.19.0", "numpy>=1.26.0,<2.2.0", "1.22.0", "numpy 1.22.0 is too old", "error"),
        ("2.11.0", "numpy>=1.20", "2.0.2", "numpy 2.0.2 is too new", "error"),
        ("2.8.0", "protobuf>=3.9.2", "4.21.0", "protobuf 4.21.0 is too new", "error"),
        ("2.15.0", "protobuf>=3.20.3,!=4.21.0,<5.0.0dev", "4.21.0", "protobuf 4.21.0 is excluded", "warning"),
        ("2.15.0", "protobuf>=3.20.3,<5.0.0dev", "5.28.0", "protobuf 5.28.0 is too new", "error"),
        ("2.15.0", "keras>=2.15.0,<2.16", "3.3.0", "keras 3.3.0 is too new", "error"),
        ("2.19.0", "keras>=3.5.0", "2.15.0", "keras 2.15.0 is too old", "error"),
        ("2.19.0", "keras>=3.5.0", "3.4.1", "keras 3.4.1 is too old", "warning"),
        ("2.13.0", "typing_extensions<4.6.0", "4.12.2", "typing-extensions 4.12.2 is too new", "warning"),
        ("2.19.0", "absl-py>=1.0.0", None, "absl-py is missing", "error"),
        ("2.19.0", "six>=1.12.0", None, "six is missing", "error"),
        ("2.19.0", "tensorboard~=2.19.0", None, "tensorboard is missing", "warning"),
    ],
)
def test_unmet_requirements(tensorflow, needs, version, summary, severity):
    versions = {"tensorflow": tensorflow, **({summary.split()[0]: version} if version else {})}
    snapshot = mac(versions, requires={"tensorflow": [needs]})
    (finding,) = findings(requirements.requirements_are_met, snapshot)
    assert (finding.summary, finding.severity) == (f"{summary} for tensorflow {tensorflow}", severity)
    (finding,) = findings(requirements.requirements_are_met, replace(snapshot, runtime=TRAINED))
    assert finding.severity == "warning"


def test_a_partial_list_lacks_nothing_and_unreadable_requirements_are_passed_over():
    snapshot = mac(requires={"tensorflow": ["absl-py", "not a requirement!", "numpy<1; python_version < '3'"]})
    assert finding_ids(requirements.requirements_are_met, changed(snapshot, "packages", complete=False)) == []


def test_a_fact_that_could_not_be_read_makes_the_report_incomplete_unless_it_was_out_of_reach():
    assert judge(mac(layout=Unavailable("permission denied")), load_matrices()).exit_code == 3
    assert judge(mac(layout=NOT_COLLECTED), load_matrices()).exit_code == 0


def test_one_check_crashing_loses_no_other():
    report = judge(changed(changed(mac(), "layout", shadows=(None,)), "interpreter", arch="x86_64"), load_matrices())
    assert "python.rosetta" in [finding.id for finding in report.findings]
    assert [skip.area for skip in report.skipped if "a bug in tfdoctor" in skip.reason] == [Area.PYTHON]


@pytest.mark.parametrize(("numpy", "expected"), [("2.5.5", []), ("2.6.0", ["error"])])
def test_a_limit_that_tensorflow_fails_to_declare_is_an_error_even_within_a_major_version(numpy, expected):
    snapshot = mac({"tensorflow": "2.21.0", "numpy": numpy}, requires={"tensorflow": ["numpy>=1.26"]}, python="3.12.1")
    findings = judge(snapshot, load_matrices()).findings
    assert [finding.severity for finding in findings if finding.id == "deps.numpy"] == expected


def test_strict_and_ignore():
    snapshot = mac({**HEALTHY, "numpy": "2.3.0"}, requires={"tensorflow": ["numpy<2.2"]})
    assert judge(snapshot, load_matrices()).exit_code == 0
    assert judge(changed(snapshot, "policy", strict=True), load_matrices()).exit_code == 1
    report = judge(changed(snapshot, "policy", strict=True, ignore={"deps.numpy": "tested"}), load_matrices())
    assert (report.exit_code, [finding.id for finding in report.ignored]) == (0, ["deps.numpy"])


def test_a_log_adds_evidence_and_severity_to_what_the_files_showed():
    from_log = requirements.NUMPY.found("vague", {"log": "a line"})
    from_files = requirements.NUMPY.found("exact", {"needs": "numpy<2"}, severity=Severity.WARNING)
    (merged,) = merge([from_log, from_files])
    assert (merged.summary, merged.severity, list(merged.evidence)) == ("exact", "error", ["needs", "log"])


def test_causes_lead_to_the_root_and_never_in_a_circle():
    first = host.DEVELOPER_TOOLS.found("", {}, caused_by="deps.numpy")
    chain = [requirements.NUMPY.found("", {}), python.DEAD.found("", {}), first]
    assert [f.caused_by for f in link_causes(chain)] == [first.id, first.id, None]


def test_every_kind_is_documented():
    assert all(kind.title and kind.effect and kind.fix for kind in check_kinds().values())


releases = st.lists(st.integers(0, 30), min_size=1, max_size=3).map(lambda parts: ".".join(map(str, parts)))


@given(releases, st.sampled_from(["", "rc0", ".dev20230514", "a1", ".post1", "+metal", "w"]), releases)
def test_every_version_is_on_one_side_of_every_bound(release, suffix, bound):
    version = release + suffix
    assert matches(version, f"<{bound}") != matches(version, f">={bound}")
    assert matches(version, f"<{bound}") == SpecifierSet(f"<{bound}").contains(release)


@given(st.text())
def test_any_text_can_be_asked_about(text):
    assert matches(text, ">=0") == (parse(text) is not None)


@pytest.mark.parametrize("version", ["0.8.1.post1", "2.16.0rc0", "2.17.0.dev20240101", "2.8.0+cpu"])
def test_a_release_that_is_not_final_meets_a_requirement_for_itself(version):
    assert matches(version, f"=={version}")
    assert not matches("0.8.0", f"=={version}")
