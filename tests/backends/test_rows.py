"""The rows of matrices/backends.yaml."""

import pytest

from tests.support.environments import uv
from tfdoctor.knowledge.backends import backends, checked
from tfdoctor.model.base import InputError
from tfdoctor.model.machine import Platform
from tfdoctor.model.versions import matches


def mac(python="3.12", macos="15.5", arch="arm64"):
    return Platform("darwin", arch, python, macos)


@pytest.mark.parametrize(
    ("macos", "torch"),
    [
        (None, "torch>=2.6"),
        ("26.1", "torch>=2.6"),
        ("14.7", "torch>=2.6,<2.15"),
        ("13", "torch>=2.6,<2.9"),
        ("12", "torch==2.4.1"),
    ],
)
def test_the_torch_to_install_is_one_whose_mps_runs_on_that_macos(macos, torch):
    recipe = backends()["torch"].recipe(mac(macos=macos))
    assert torch in recipe.requirements and recipe.gpu == "MPS"


def test_jax_metal_is_installed_only_on_request_and_where_it_can_be():
    jax = backends()["jax"]
    assert not jax.recipe(mac()).gpu
    assert {"jax>=0.4.34,<0.5.1", "jax-metal==0.1.1"} < set(jax.recipe(mac(), gpu=True).requirements)
    assert jax.recipe(mac(python="3.14"), gpu=True) is jax.recipe(mac(macos="14.2"), gpu=True) is None


def test_nothing_is_offered_where_there_is_no_wheel():
    assert backends()["torch"].recipe(mac("3.13", arch="x86_64")) is None
    assert backends()["jax"].recipe(mac("3.8")) is None


def test_an_unknown_backend_is_refused_with_the_known_ones():
    with pytest.raises(InputError, match="'pytorch' is not one of tensorflow, torch, jax"):
        checked("pytorch")


MAC_RECIPES = [recipe for row in backends().values() for recipe in row.recipes if recipe.system == "darwin"]


@pytest.mark.full
@pytest.mark.parametrize("recipe", MAC_RECIPES, ids=lambda recipe: f"{recipe.arch} {recipe.requirements[1]}")
def test_uv_resolves_each_recipe_on_its_oldest_macos_and_its_newest_python(recipe, tmp_path):
    (tmp_path / "in.txt").write_text("\n".join(recipe.requirements))
    macos = next(each for each in ("12.3", "13.0", "14.0", "14.4", "15.0") if matches(each, recipe.macos))
    pythons = [f"3.{minor}" for minor in range(8, 15) if matches(f"3.{minor}", recipe.python)]
    platform = f"{recipe.arch.replace('arm64', 'aarch64')}-apple-darwin"
    target = ["--python-platform", platform, "--python-version", pythons[-1], "--only-binary", ":all:"]
    assert "keras==3." in uv("pip", "compile", *target, tmp_path / "in.txt", MACOSX_DEPLOYMENT_TARGET=macos)
