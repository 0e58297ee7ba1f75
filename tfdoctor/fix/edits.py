"""Takes the planner's first two steps, and gives the result as one edit of the package list, with what it costs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Optional

from tfdoctor.checks.python import shared
from tfdoctor.fix.choice import Goal, choose, foreseen, objections, requirements
from tfdoctor.fix.constraints import Constraints, Demand, gather, generic
from tfdoctor.knowledge.backends import backends, row_of
from tfdoctor.knowledge.caps import FROM_WHEELS_ALONE, lacks_wheel
from tfdoctor.knowledge.companions import COMPANIONS, brought_by, companion_range
from tfdoctor.knowledge.tables import DEFAULT_ARCH, Matrices
from tfdoctor.model.findings import Area, Finding
from tfdoctor.model.grid import Verdict
from tfdoctor.model.packages import APPLE_PLUGIN, PLUGINS, TENSORFLOW, TENSORFLOW_DISTRIBUTIONS
from tfdoctor.model.phrases import listed
from tfdoctor.model.ranges import Need, exactly, meet, needs
from tfdoctor.model.remedies import ChangeStack, Install
from tfdoctor.model.snapshot import Snapshot
from tfdoctor.model.versions import matches, minor, sort_key

_STACK = (*TENSORFLOW_DISTRIBUTIONS, APPLE_PLUGIN)


@dataclass
class Edit:
    goal: Goal
    served: list[str] = field(default_factory=list)
    """The ids of the findings whose remedies it carries out, or makes void."""
    remove: list[str] = field(default_factory=list)
    """Every copy of each goes first. One that is also in `install` comes back."""
    install: dict[str, str] = field(default_factory=dict)
    """Ranges by name. An empty one frees a pin."""
    moves: bool = False
    """Whether TensorFlow's version changes."""
    trades: list[str] = field(default_factory=list)

    @property
    def gone(self) -> list[str]:
        return [name for name in self.remove if name not in self.install]

    @property
    def wanted(self) -> list[Need]:
        return [Need(*item) for item in self.install.items()]


def edit_for(
    findings: Sequence[Finding], snapshot: Snapshot, matrices: Matrices, gpu: Optional[bool] = None
) -> Optional[Edit]:
    """None if no package need change. `gpu` insists on the plugin, or on none; otherwise it stays where it can."""
    asked = gather(findings, snapshot, gpu)
    if not asked.served and not snapshot.copies(*asked.uninstall):
        return None
    goal = choose(asked, snapshot, matrices)
    if gpu is None and (reason := asked.gpu and _against_plugin(goal, asked, snapshot)):
        without = edit_for(findings, snapshot, matrices, gpu=False)
        if without and (goal is None or _is_nearer(without.goal, goal, asked, snapshot)):
            without.trades.insert(0, reason)
            return without
    if goal:
        anew = goal.fresh and snapshot.backend_name != TENSORFLOW
        return _anew_on_backend(goal, asked, snapshot) if anew else _from_wheels(goal, asked, snapshot, matrices)
    rest = [finding for finding in findings if finding not in asked.served[-1:]]
    return edit_for(rest, snapshot, matrices, gpu) if asked.served else None


def _from_wheels(goal: Goal, asked: Constraints, snapshot: Snapshot, matrices: Matrices) -> Optional[Edit]:
    """Where the edit would have pip build a dependency that has no wheel, TensorFlow moves up, if nothing holds it."""
    edit = _Editor(goal, asked, snapshot, matrices).finish()
    if not (edit and (unbuilt := listed([str(need) for need in _unbuilt(edit, snapshot, matrices)]))):
        return edit
    why = f"Apple silicon has no wheel of {unbuilt}, which TensorFlow {goal.version} needs."
    ranges = meet(asked.install.get(TENSORFLOW, ""), f">={FROM_WHEELS_ALONE}")
    later = replace(asked, install={**asked.install, TENSORFLOW: ranges or ""})
    other = choose(later, snapshot, matrices) if ranges else None
    if other and not objections(snapshot, other.stack, asked.demands):
        edit = _Editor(other, later, snapshot, matrices).finish() or edit
    else:
        why += " Take that from conda-forge first, in a conda environment: pip would try to compile it."
    edit.trades.insert(0, why)
    return edit


def _unbuilt(edit: Edit, snapshot: Snapshot, matrices: Matrices) -> Iterator[Need]:
    """An installer that is given TensorFlow's name also fetches what is missing, or out of range."""
    goal = edit.goal
    release = goal.tensorflow and matrices.release(goal.tensorflow.name, goal.version or "", goal.platform.arch)
    for need in needs(release.requires if release else (), goal.platform):
        package = None if goal.fresh else snapshot.package(need.name)
        unmet = not matches(package.version, need.ranges) if package else goal.fresh or edit.moves
        by_conda = package and package.conda_name and need.name in edit.install
        if lacks_wheel(need, goal.platform) and (unmet or need.name in edit.install) and not by_conda:
            yield need


def _is_nearer(without: Goal, goal: Goal, asked: Constraints, snapshot: Snapshot) -> bool:
    """Leaving the plugin out has to spare something: a new environment, or another package's objection."""
    spares = not without.fresh or (goal.fresh and objections(snapshot, goal.stack, asked.demands))
    return bool(spares) and not objections(snapshot, without.stack, asked.demands)


def _anew_on_backend(goal: Goal, asked: Constraints, snapshot: Snapshot) -> Edit:
    row = row_of(snapshot)
    recipe = row.recipe(goal.platform, gpu=snapshot.policy.require_gpu) or row.recipe(goal.platform)
    assert recipe, "`choose` took a platform that has one"
    install = dict(needs(recipe.requirements, goal.platform))
    return Edit(goal, [f.id for f in asked.served], install=install, trades=[recipe.note] * bool(recipe.note))


def _against_plugin(goal: Optional[Goal], asked: Constraints, snapshot: Snapshot) -> Optional[str]:
    """Why doing without the plugin is the nearer way out, if it is."""
    if goal is None:
        return "No release of Apple's plugin is known to work with the TensorFlow that is needed here."
    if snapshot.policy.require_gpu or (APPLE_PLUGIN in asked.install and not snapshot.plugin):
        return None
    if objected := objections(snapshot, goal.stack, asked.demands):
        return f"{objected[0]}, and Apple's plugin works with no such release here."
    if goal.fresh and not (snapshot.plugin or asked.new_environment or shared(snapshot)):
        return f"Apple's plugin has no release for Python {minor(snapshot.platform.python or '')}."
    return None


class _Editor:
    def __init__(self, goal: Goal, asked: Constraints, snapshot: Snapshot, matrices: Matrices) -> None:
        self.goal, self.asked, self.snapshot, self.matrices = goal, asked, snapshot, matrices
        self.now, self.in_file = snapshot.tensorflow, snapshot.target.kind == "file"
        moves = goal.tensorflow is not None and not (self.now and goal.tensorflow.ranges == exactly(self.now.version))
        self.renamed = bool(goal.stack and self.now and self.now.name != goal.stack.tensorflow.name)
        self.edit = Edit(goal, remove=[package.name for package in snapshot.copies(*asked.uninstall)], moves=moves)

    def finish(self) -> Optional[Edit]:
        edit, goal = self.edit, self.goal
        if goal.tensorflow:
            self._tensorflow(goal.tensorflow)
        self._plugin()
        restacked = edit.remove or edit.install
        edit.served = [f.id for f in self.asked.served if restacked or not isinstance(f.remedy, ChangeStack)]
        self._ask_for(self._remedies())
        self._ask_for((*self._followers(), *self._brought_by_plugin()))
        if edit.moves or goal.fresh or self.renamed:
            self._ask_for((*self._companions(), *self._precautions(), *self._dependencies()))
        if self.in_file:
            moving = [*(name for name in edit.install if name not in _STACK), *[TENSORFLOW] * edit.moves]
            self._ask_for(map(Need, filter(self.snapshot.package, brought_by(moving))))
        if not goal.fresh:
            self._reinstall_others()
            self._free_backends()
            self._respect()
        edit.remove = list(dict.fromkeys(edit.remove))
        edit.trades += [*self._cost_of_moving(), *self._other_costs()]
        return edit if edit.remove or edit.install else None

    def _ask_for(self, wanted: Iterable[Need]) -> None:
        for name, ranges in list(wanted):
            if name not in (*_STACK, *PLUGINS):
                self.edit.install[name] = meet(self.edit.install.get(name, ""), ranges) or ranges

    def _tensorflow(self, wanted: Need) -> None:
        edit, goal, present = self.edit, self.goal, self._owners()
        broken = TENSORFLOW in self.asked.reinstall or set(present) & set(self.asked.uninstall) or self._wrong_build()
        if edit.moves or broken or goal.fresh or (self.in_file and goal.stack):
            edit.install = dict.fromkeys([wanted.name, *self._shim(present)], wanted.ranges)
            from_conda = self.now and self.now.conda_name and goal.plugin
            # Removing one owner of tensorflow/ deletes the files of the others, so all go before one is installed.
            if broken or from_conda or set(present) != set(edit.install) or present[1:]:
                edit.remove += present

    def _owners(self) -> list[str]:
        """conda's empty tensorflow-cpu stays with conda's code."""
        condas_stays = self.now and self.now.conda_name and not (self.goal.stack and self.goal.plugin)
        found = self.snapshot.copies(*TENSORFLOW_DISTRIBUTIONS)
        return [p.name for p in found if p == self.now or not (condas_stays and p.conda_name)]

    def _wrong_build(self) -> bool:
        """The matrix knows the published wheels: conda's build gives way if it fails in a pair that they pass in."""
        if not (self.now and self.now.conda_name):
            return self.renamed
        plugin = self.snapshot.plugin
        same_plugin = plugin and self.goal.plugin == Need(APPLE_PLUGIN, exactly(plugin.version))
        return bool(self.goal.stack and same_plugin and not self.edit.moves)

    def _shim(self, present: Sequence[str]) -> list[str]:
        """Other packages require the name `tensorflow`, so its shim comes back with the code."""
        stack = self.goal.stack
        shim = stack and self.matrices.release(TENSORFLOW, stack.tensorflow.version, self.goal.platform.arch)
        needed = TENSORFLOW in present or self.snapshot.copies(*COMPANIONS)
        return [TENSORFLOW] if shim and shim.shim_for and needed else []

    def _plugin(self) -> None:
        edit, wanted, now = self.edit, self.goal.plugin, self.snapshot.plugin
        # The community's plugins install the same file, which goes when they do.
        broken = APPLE_PLUGIN in self.asked.reinstall or set(PLUGINS) & set(edit.remove)
        if now and (broken or not wanted):
            edit.remove.append(APPLE_PLUGIN)
        if wanted and (broken or self.goal.stack) and self.goal.platform.mac:
            edit.install[APPLE_PLUGIN] = wanted.ranges

    def _remedies(self) -> Iterator[Need]:
        """What was worked out for the old TensorFlow is void for the new one. The project's own ranges stand."""
        goal = self.goal
        for finding in self.asked.served:
            wanted = generic(finding.remedy.requirements, goal.platform) if isinstance(finding.remedy, Install) else []
            if not self.edit.moves or finding.area is Area.PROJECT or TENSORFLOW in dict(wanted):
                yield from (need if need.ranges else self._matching(need.name) for need in wanted)

    def _followers(self) -> Iterator[Need]:
        """When a backend moves, the installer must be free to move what is built for its old release."""
        row = backends().get(self.snapshot.backend_name)
        now = row and self.snapshot.package(row.packages[0])
        if row and now and not matches(now.version, self.edit.install.get(now.name, "")):
            for name in filter(self.snapshot.package, row.followers):
                self.edit.install.pop(name, None)
                yield Need(name, "")

    def _brought_by_plugin(self) -> Iterator[Need]:
        """A file that had its backend only through a plugin must name it, once the plugin goes."""
        row = backends().get(self.snapshot.backend_name)
        if row and (written := self.snapshot.own_file) and set(row.plugins) & set(self.edit.remove):
            recipe = row.recipe(self.goal.platform)
            if recipe and not any(line.name == row.packages[0] for line in written.lines):
                yield from (need for need in needs(recipe.requirements, self.goal.platform) if need.name != "keras")

    def _matching(self, name: str) -> Need:
        return Need(name, companion_range(name, self.goal.version or "0", self.goal.platform) or "")

    def _companions(self) -> Iterator[Need]:
        edit, version = self.edit, self.goal.version
        for name in COMPANIONS:
            if name in self.asked.uninstall or not (self.snapshot.package(name) or name in self.asked.install):
                continue
            if version and (ranges := companion_range(name, version, self.goal.platform)):
                yield Need(name, ranges)
            elif self.in_file:  # where its pin would stop the whole install
                edit.remove.append(name)
                edit.trades.append(f"{name} has no release for TensorFlow {version} on this Mac.")
            else:
                edit.trades.append(f"{name} is made for one minor version of TensorFlow, and this plan cannot move it.")

    def _precautions(self) -> Iterator[Need]:
        if self.goal.stack:
            averting, titles = foreseen(self.snapshot, self.matrices, self.goal.stack, self.goal.platform)
            yield from (need for need in averting if need.name not in COMPANIONS)
            self.edit.trades += [f"A known issue comes with it: {title}." for title in titles]

    def _dependencies(self) -> Iterator[Need]:
        """The installer sees to TensorFlow's declared needs, but not to a pin, conda's packages or others' needs."""
        goal = self.goal
        declared, demanded = requirements(None, goal.stack, goal.platform), {d.need.name for d in self.asked.demands}
        for need in requirements(goal.version or self._likely_version(), goal.stack, goal.platform):
            package = self.snapshot.package(need.name) if self.in_file or not goal.fresh else None
            if not (package and matches(package.version, need.ranges)):
                implied = any(d.name == need.name and meet(d.ranges, need.ranges) == d.ranges for d in declared)
                if not implied or (package and (self.in_file or package.conda_name or need.name in demanded)):
                    yield need

    def _likely_version(self) -> Optional[str]:
        """Where the choice is left to the installer, it takes the newest in range."""
        wanted = self.goal.tensorflow
        known = (release.version for release in self.matrices.tensorflows(DEFAULT_ARCH))
        return max((each for each in known if wanted and matches(each, wanted.ranges)), key=sort_key, default=None)

    def _reinstall_others(self) -> None:
        edit, copies = self.edit, self.snapshot.copies
        # Where pip has written over conda's copy, another version from pip would leave the two mixed.
        mixed = [name for name in edit.install if len({bool(p.conda_name) for p in copies(name)}) > 1]
        for name in (*self.asked.reinstall, *mixed):
            if (found := copies(name)) and name not in _STACK:
                edit.remove.append(name)
                edit.install.setdefault(name, "" if edit.moves or found[1:] else exactly(found[0].version))

    def _free_backends(self) -> None:
        """A backend beside TensorFlow is named where the edit would break it, so that the installer moves it too."""
        install = self.edit.install
        unmet = {by for by, need in self.asked.demands if meet(install.get(need.name, ""), need.ranges) is None}
        for row in backends().values():
            if unmet & set(row.packages) and not install.keys() & set(row.packages):
                self._ask_for(map(Need, filter(self.snapshot.package, (*row.packages, *row.followers))))
                self.edit.trades.append(f"{row.title} moves to a release that suits the new packages.")

    def _respect(self) -> None:
        """Installers heed only what they are asked for, and conda nothing of pip's, so others' ranges are spelt out."""
        edit, goal = self.edit, self.goal
        own = requirements(goal.version, goal.stack, goal.platform)
        own += needs(self.now.requires if self.now and not edit.moves else (), goal.platform)
        others = (demand for demand in self.asked.demands if demand.by not in edit.install)
        for demand in (*(Demand("TensorFlow", need) for need in own), *others):
            name, ranges = demand.need
            if name in edit.install and name not in _STACK:
                if (both := meet(edit.install[name], ranges)) is None:
                    edit.trades.append(f"{demand}, which the plan does not meet.")
                else:
                    edit.install[name] = both

    def _cost_of_moving(self) -> Iterator[str]:
        old, new = self.now.version if self.now else None, self.goal.version
        if self.goal.fresh and not self.in_file:
            yield "The new environment starts with TensorFlow alone: install your other packages into it."
        if old and new and self.edit.moves:
            back = sort_key(new) < sort_key(old)
            yield f"TensorFlow {'goes back' if back else 'moves up'} from {old} to {new}."
            if matches(old, "<2.16") != matches(new, "<2.16"):
                yield f"tf.keras becomes Keras {2 if back else 3}, so code and saved models may need changes."

    def _other_costs(self) -> Iterator[str]:
        stack = self.goal.stack
        if not self.goal.plugin and self.snapshot.copies(*set(PLUGINS) & set(self.edit.remove)):
            yield "TensorFlow runs on the CPU only."
        if stack and stack.verdict not in (None, Verdict.WORKING):
            yield f"No run of {stack} has been reported; by their binaries it should load."
        for demand in objections(self.snapshot, stack, self.asked.demands):
            if demand.by not in COMPANIONS:
                yield f"{demand}, which the plan does not meet."
