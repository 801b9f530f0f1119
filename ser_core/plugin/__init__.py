"""The two plugin contracts, their discovery and the conformance check."""

from ser_core.plugin.classifier import Classifier, Inputs
from ser_core.plugin.extractor import Download, Extractor, Features, Stage
from ser_core.plugin.parameters import param

__all__ = ["Classifier", "Download", "Extractor", "Features", "Inputs", "Stage", "param"]
