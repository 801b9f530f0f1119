"""Every command and option of `ser`."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

_CORPUS = "a folder, an archive, a label table, or the name of a stored corpus"
_MODEL = "a model file, the name of a stored model, starter or starter-lite"
_FEATURES = "an extractor such as mfcc, ms, prosody or whisper-small, or a sum such as mfcc+ms"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="ser", description="SER Studio: speech emotion recognition. Data is kept in $SER_HOME.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        name: str, handler: str, about: str, *groups: Callable[[argparse.ArgumentParser], None]
    ) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=about, description=about)
        sub.set_defaults(handler=handler)
        for group in groups:
            group(sub)
        return sub

    sub = command("app", "serve.serve", "start the web app")
    sub.add_argument("--port", type=int, default=8501)
    sub.add_argument("--headless", action="store_true", help="do not open a browser")
    sub.add_argument(
        "--share", action="store_true", help="serve a class over HTTPS, with a private workspace for each visitor"
    )
    sub.add_argument("--host", help="with --share: the name or address in the class link")
    sub.add_argument("--listen", default="0.0.0.0", metavar="ADDRESS", help="with --share: listen on this address only")
    sub.add_argument("--cert", type=Path, help="with --share: a certificate file, in place of a self-signed one")
    sub.add_argument("--key", type=Path, help="the certificate's private key")

    sub = command("inspect", "corpora.inspect", "show how a corpus is read, and what is wrong with it", _reading)
    sub.add_argument("corpus", metavar="CORPUS", help=_CORPUS)
    sub.add_argument("--save", metavar="NAME", help="also store it in the workspace")
    sub.add_argument("--export", type=Path, metavar="FILE.zip", help="also write it as a zip with a label table")

    sub = command("extract", "corpora.extract", "write a corpus's features as CSV", _reading, _parameters)
    sub.add_argument("corpus", metavar="CORPUS", help=_CORPUS)
    sub.add_argument("--features", required=True, metavar="F", help=_FEATURES)
    sub.add_argument("--output", required=True, type=Path, metavar="FILE.csv")

    sub = command(
        "evaluate",
        "runs.evaluate",
        "train and test settings on the same splits",
        _reading,
        _parameters,
        _training,
        _exports,
    )
    sub.add_argument("corpora", nargs="+", metavar="CORPUS", help=_CORPUS)
    sub.add_argument("--features", type=_words, default=["mfcc+ms"], metavar="F[,F...]", help=_FEATURES)
    sub.add_argument("--classifiers", type=_words, default=["mlr", "svm", "gmm", "lstm"], metavar="C[,C...]")
    sub.add_argument("--speaker-norm", action="store_true", help="centre each speaker's features, a test speaker's too")
    how = sub.add_mutually_exclusive_group()
    how.add_argument(
        "--protocol", choices=["speaker", "loso", "paper"], help="by default speaker: folds that share no speaker"
    )
    how.add_argument("--folds", type=Path, metavar="CSV", help="a table of file,fold")
    how.add_argument("--test", metavar="CORPUS", help="test on this corpus, over the shared emotions")

    sub = command("reproduce", "runs.reproduce", "repeat a paper's experiment, beside its figures", _reading, _exports)
    sub.add_argument("paper", choices=["kerkeni", "utane"])
    sub.add_argument("corpus", metavar="CORPUS", help=_CORPUS)

    sub = command("train", "models.train", "train a model on whole corpora", _reading, _parameters, _training)
    sub.add_argument("corpora", nargs="+", metavar="CORPUS", help=_CORPUS)
    sub.add_argument("--features", default="mfcc+ms", metavar="F", help=_FEATURES)
    sub.add_argument("--classifier", default="svm", metavar="C")
    sub.add_argument("--output", required=True, type=Path, metavar="MODEL")
    sub.add_argument("--score", action="store_true", help="evaluate the setting first, for the model's card")

    sub = command("predict", "models.predict", "classify recordings", _common)
    sub.add_argument("model", metavar="MODEL", help=_MODEL)
    sub.add_argument("audio", nargs="+", metavar="AUDIO", help="files or folders")
    sub.add_argument("--timeline", action="store_true", help="also classify each stretch between pauses")
    sub.add_argument("--output", type=Path, metavar="FILE.csv", help="also write the answers as CSV")

    sub = command("adapt", "models.adapt", "make a personal model from a few takes of one voice", _reading)
    sub.add_argument("model", metavar="MODEL", help=_MODEL)
    sub.add_argument("corpus", metavar="CORPUS", help=_CORPUS)
    sub.add_argument("--output", required=True, type=Path, metavar="MODEL")

    sub = command("download", "upkeep.download", "fetch a public corpus, or the weights that features or a model need")
    sub.add_argument("what", metavar="WHAT", help="emodb, ravdess, an extractor such as whisper-small, or a MODEL")

    sub = command("plugins", "plugins.plugins", "list the installed plugins")
    sub.add_argument("names", nargs="*", metavar="NAME", help="show these, with their parameters")
    sub.add_argument("--check", action="store_true", help="run the conformance check")
    sub.add_argument("--json", action="store_true")

    sub = command("cache", "upkeep.cache", "show the size of the feature cache")
    sub.add_argument("--clear", action="store_true")
    return parser


def _common(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--labels", type=_words, default=[], metavar="a,b,c", help="only these emotions")
    parser.add_argument("--seed", type=_at_least(0), default=0)
    parser.add_argument("--jobs", type=_at_least(1), help="processes to use; by default every core")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster, which receives the audio")
    parser.add_argument("--json", action="store_true", help="write one JSON value to standard output")


def _reading(parser: argparse.ArgumentParser) -> None:
    _common(parser)
    parser.add_argument("--pattern", help="how paths name their labels, such as '{speaker}/{emotion}_*'")


def _parameters(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set", type=_assignment, action="append", default=[], metavar="PLUGIN.NAME=VALUE", help="such as svm.C=10"
    )


def _training(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--augment", type=_at_least(0), default=0, metavar="N", help="add N simulated copies of each training clip"
    )
    parser.add_argument(
        "--tune", action="store_true", help="choose the classifier's parameters inside the training fold"
    )
    parser.add_argument(
        "--select", type=_at_least(0), default=0, metavar="N", help="keep the N best features of the training fold"
    )


def _exports(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--explain", action="store_true", help="add learning curves, feature importance and these-voices scores"
    )
    parser.add_argument("--report", type=Path, metavar="FILE.html")
    parser.add_argument("--predictions", type=Path, metavar="FILE.csv")
    parser.add_argument("--latex", type=Path, metavar="FILE.tex")
    parser.add_argument("--save", metavar="NAME", help="store the run, to read it in the app")


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",") if word.strip()]


def _assignment(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"expected PLUGIN.NAME=VALUE, not {text!r}")
    return key.strip(), value.strip()


def _at_least(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not text.isdigit() or int(text) < least:
            raise argparse.ArgumentTypeError(f"expected a whole number from {least}, not {text!r}")
        return int(text)

    return number
