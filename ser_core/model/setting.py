"""A recipe for a model: features, classifier and options."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ser_core.errors import SerError
from ser_core.features.featureset import FeatureSet, split_features
from ser_core.plugin import Classifier
from ser_core.plugin.parameters import Value
from ser_core.plugin.registry import CLASSIFIERS

MAX_COPIES = 10


@dataclass(frozen=True)
class Setting:
    features: str
    classifier: str
    parameters: dict[str, dict[str, Value]] = field(default_factory=dict)  # by plugin name
    augment: int = 0  # augmented copies of each training clip
    tune: bool = False
    select: int = 0  # keep only this many features
    speaker_norm: bool = False
    seed: int = 0

    @property
    def title(self) -> str:
        return f"{self.classifier} on {self.features}" + (" (speaker-normalised)" if self.speaker_norm else "")

    def feature_set(self) -> FeatureSet:
        return FeatureSet(self.features, self.parameters)

    def new_classifier(self, tuned: Mapping[str, Value] | None = None) -> Classifier:
        seed = {"seed": self.seed} if "seed" in CLASSIFIERS.load(self.classifier).parameters() else {}
        return CLASSIFIERS.create(
            self.classifier, {**seed, **self.parameters.get(self.classifier, {}), **(tuned or {})}
        )

    def check(self, *, as_owner: bool = True) -> None:
        """Raises SerError for an unknown plugin, a value out of range, or one that only the owner may set."""
        for plugin in [*(part.extractor for part in self.feature_set().parts), self.new_classifier()]:
            for name, parameter in plugin.parameters().items():
                if parameter.owner_only and not as_owner and getattr(plugin, name) != parameter.default:
                    raise SerError(f"only the teacher can set {name}")
        if not 0 <= self.augment <= MAX_COPIES:
            raise SerError(f"augment must be from 0 to {MAX_COPIES}, not {self.augment}")
        if self.select < 0 or self.seed < 0:
            raise SerError("select and seed cannot be negative")


def grid(
    features: Sequence[str],
    classifiers: Sequence[str],
    values: Mapping[str, Value] | None = None,
    *,
    augment: int = 0,
    tune: bool = False,
    select: int = 0,
    speaker_norm: bool = False,
    seed: int = 0,
) -> list[Setting]:
    """Every classifier on every feature set. `values` has keys such as `svm.C`."""
    if not features or not classifiers:
        raise SerError("choose at least one feature set and one classifier")
    parameters = _by_plugin(values, {*classifiers, *(part for name in features for part in split_features(name))})
    settings = []
    for name in dict.fromkeys("+".join(split_features(name)) for name in features):
        for classifier in dict.fromkeys(classifiers):
            own = {
                plugin: given for plugin, given in parameters.items() if plugin in [classifier, *split_features(name)]
            }
            settings.append(Setting(name, classifier, own, augment, tune, select, speaker_norm, seed))
    return settings


def feature_set(name: str, values: Mapping[str, Value] | None = None) -> FeatureSet:
    return FeatureSet(name, _by_plugin(values, set(split_features(name))))


def _by_plugin(values: Mapping[str, Value] | None, used: set[str]) -> dict[str, dict[str, Value]]:
    parameters: dict[str, dict[str, Value]] = {}
    for key, value in (values or {}).items():
        plugin, _, name = key.rpartition(".")
        if plugin not in used:
            raise SerError(f"{key} is not of the form PLUGIN.PARAMETER for a plugin in use ({', '.join(sorted(used))})")
        parameters.setdefault(plugin, {})[name] = value
    return parameters
