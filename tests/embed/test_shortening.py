"""Wherever a cut falls, no piece of a name or a secret is left."""

import re

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tfdoctor.collect.live.session import Stopped
from tfdoctor.commands.explain import explain_text
from tfdoctor.logs.exceptions import last_words
from tfdoctor.model.base import InputError
from tfdoctor.model.policy import Policy
from tfdoctor.model.step import Outcome
from tfdoctor.pins.source import quoted
from tfdoctor.privacy.cleaners import for_public
from tfdoctor.privacy.identity import own_identity
from tfdoctor.privacy.shorten import around, ending, shortened
from tfdoctor.render.redact import for_export
from tfdoctor.worker import words

# Everything private is spelt in Cyrillic, or in Q and Z, so that a single letter of it shows.
LEAK = re.compile("[\u0400-\u04ffQZ]")
NAME, SURNAME, TOKEN = "фёдор", "щукин", "QZ" * 18
PRIVATE = [
    f"/Users/{NAME}/lab/train.py",
    f"/Users/{NAME} {SURNAME}/lab/train.py",
    f"/Volumes/{NAME}/env",
    f"/Volumes/{NAME} {SURNAME}/env",
    f"/home/{SURNAME}/env",
    f"{SURNAME}@example.org",
    f"hf_{TOKEN}",
    f"--token {TOKEN}",
    f"Authorization: Bearer {TOKEN}",
    f"{{'password': '{TOKEN} {TOKEN}'}}",
    f"https://{SURNAME}:{TOKEN}@example.org/simple",
    f"https://example.org/x.whl?token={TOKEN}",
    "QZ ZQ QQ ZZ",
]
MESSAGE = "is not available with Keras 3"


@pytest.fixture(autouse=True)
def _identity(monkeypatch):
    for name, value in {"HOME": f"/Users/{NAME} {SURNAME}", "USER": NAME, "DB_PASSWORD": PRIVATE[-1]}.items():
        monkeypatch.setenv(name, value)


def leaks(text):
    return LEAK.findall(for_public(own_identity())(text))


@pytest.mark.parametrize("private", PRIVATE)
def test_no_cut_leaves_a_piece(private):
    text = f"could not open {private} in time"
    for most in range(4, len(text) + 1):
        assert not leaks(shortened(text, most)) and not leaks(ending(text, most))
        assert not leaks(around(text[:most], text[most : most + 9], text[most + 9 :], (12, 8, 12)))
        assert max(len(shortened(text, most)), len(ending(text, most))) <= most


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None, max_examples=50)
@given(st.sampled_from(PRIVATE), st.sampled_from(["x", "so ", "/a"]), st.integers(0, 320))
def test_no_report_leaks_wherever_the_cut_falls(private, filler, distance):
    gap = f" {(filler * distance)[:distance]} "
    log = f"tensorflow {private}{gap}{MESSAGE}{gap}{private} and on"
    report = explain_text(log, Policy())
    assert report.findings
    assert not LEAK.findall(msgspec.json.encode(for_export(report).findings).decode())
    error = f"ValueError:{gap}{private} and on"
    failure = Stopped("cpu", Outcome("raised", error=error, output=f"{private}{gap}{'x ' * 3900}")).failure()
    assert not leaks(f"{failure.error}\n{failure.log}\n{last_words(error)}\n{quoted(error)}")


def test_the_worker_cuts_between_words_only():
    text = f"could not open /Volumes/{NAME}/env with hf_{TOKEN} in time"
    for most in range(1, len(text)):
        for cut in (words.first_words, words.first_lines, words.last_lines):
            assert set(cut(text, most).removesuffix("…").split()) <= set(text.split())


@pytest.mark.parametrize(
    ("text", "head", "tail"),
    [
        ("It failed twice. Try a smaller batch now", "It failed twice.…", "…Try a smaller batch now"),
        ("no such file or folder in any of the places", "no such file or folder in…", "…in any of the places"),
        ("/opt/envs/vision/lib/python3.11/site.py", "/opt/envs/vision/lib…", "…/lib/python3.11/site.py"),
    ],
)
def test_a_cut_falls_at_a_sensible_place(text, head, tail):
    assert (shortened(text, 26), ending(text, 26)) == (head, tail)


def test_text_that_fits_is_left_for_the_report_to_redact():
    assert shortened(PRIVATE[0], 80) == ending(PRIVATE[0], 80) == PRIVATE[0]


@pytest.mark.parametrize(
    "url", [f"https://e.org/t/{TOKEN}/main", f"https://{TOKEN}@e.org", f"https://e.org?sig={TOKEN}"]
)
def test_an_error_holds_no_credentials(url):
    assert not LEAK.findall(quoted(url) + quoted(f"keras @ {url} and more") + str(InputError(f"cannot read {url}")))
