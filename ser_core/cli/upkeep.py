"""`ser download` and `ser cache`."""

from argparse import Namespace

from ser_core import api
from ser_core.cli.console import ProgressLine, say
from ser_core.corpus.downloads import PUBLIC_CORPORA, download_corpus
from ser_core.features.featureset import FeatureSet
from ser_core.plugin.registry import EXTRACTORS
from ser_core.workspace import Workspace


def download(arguments: Namespace) -> None:
    workspace, what = Workspace(), arguments.what
    if public := PUBLIC_CORPORA.get(what.lower()):
        entry = workspace.save_corpus(download_corpus(public, workspace.compute(progress=ProgressLine())))
        say(f"stored as {entry.name}. Credit: {public.credit}. {public.licence}.")
        return
    features = FeatureSet(what) if what in EXTRACTORS.names() else api.open_model(what, workspace=workspace).features
    features.download(ProgressLine())
    say(f"{features.name} is ready, and needs no network from now on")


def cache(arguments: Namespace) -> None:
    cache = Workspace().cache
    if arguments.clear:
        cache.clear()
    say(f"{cache.size() / 2**20:,.1f} MB in {cache.folder}")
