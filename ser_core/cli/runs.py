"""`ser evaluate` and `ser reproduce`."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

from ser_core import api
from ser_core.cli.console import say, say_json, warn
from ser_core.cli.session import Session
from ser_core.evaluation.comparison import compare
from ser_core.evaluation.diagnostics import investigate
from ser_core.evaluation.experiment import run_experiment
from ser_core.evaluation.papers import PAPERS, design_paper
from ser_core.evaluation.run import Result, Run
from ser_core.figures import tables
from ser_core.figures.papers import paper_tables
from ser_core.files import write_atomically


def evaluate(arguments: Namespace) -> int:
    session = Session(arguments)
    run = api.evaluate(
        [session.open(source) for source in arguments.corpora],
        arguments.features,
        arguments.classifiers,
        protocol=arguments.protocol or "speaker",
        folds=arguments.folds,
        test=session.open(arguments.test) if arguments.test else None,
        **session.training_options(),
    )
    return _finish(session, run)


def reproduce(arguments: Namespace) -> int:
    session = Session(arguments)
    corpus = session.open(arguments.corpus)
    experiment = design_paper(arguments.paper, corpus, session.compute, arguments.seed, arguments.labels)
    return _finish(session, run_experiment(experiment, session.compute))


def _finish(session: Session, run: Run) -> int:
    arguments = session.arguments
    if arguments.explain:
        run = replace(run, results=[investigate(run, result, session.compute) for result in run.results])
    if arguments.json:
        say_json(_run_json(run))
    else:
        _print(run)
    remarks = [f"{result.setting.title}: {remark}" for result in run.results for remark in run.remarks(result)]
    for line in [*run.caveats(), *remarks]:
        warn(f"warning: {line}")
    _export(session, run)
    for failure in run.failures:
        warn(f"ser: {failure}")
    return int(bool(run.failures))


def _print(run: Run) -> None:
    shown = [tables.score_table(run), *paper_tables(run)]
    if run.corpus.speakers and not run.has_enough_speakers:
        shown.append(tables.trait_table(run, "speaker"))
    if not run.paper:
        shown.append(tables.confusion_table(run, run.ranked()[0]))
    lines = [each.sentence for each in compare(run)[: len(run.results) - 1]]
    for result in run.results:
        if result.insight:
            lines.append(
                f"{result.setting.title}: "
                + ", ".join(f"{name} {uar:.1%}" for name, uar in result.insight["voices"].items())
            )
    if run.paper:
        lines += ["Where we differ from the paper:", *(f"- {each}" for each in PAPERS[run.paper].differences)]
    say("\n\n".join([*(table.as_text() for table in shown), "\n".join(lines)]).rstrip())


def _export(session: Session, run: Run) -> None:
    arguments = session.arguments
    if arguments.report:
        from ser_core.figures.report import html_report

        write_atomically(arguments.report, html_report(run, arguments.save or run.corpus.name).encode())
    if arguments.predictions:
        write_atomically(arguments.predictions, tables.predictions_csv(run).encode())
    if arguments.latex:
        write_atomically(arguments.latex, tables.latex_tables(run).encode())
    if arguments.save:
        warn(f"stored as {session.workspace.save_run(run, arguments.save).name}")


def _run_json(run: Run) -> dict[str, Any]:
    return {
        "results": [_result_json(run, result) for result in run.results],
        "comparisons": [each._asdict() | {"sentence": each.sentence} for each in compare(run)],
        "warnings": run.caveats(),
        "failures": run.failures,
        "protocol": run.plan.description,
        "fingerprint": run.corpus.fingerprint,
        "versions": run.versions,
        "command": tables.command(run),
    }


def _result_json(run: Run, result: Result) -> dict[str, Any]:
    predictions = [
        {"file": clip.file, "split": split, "emotion": clip.emotion, "predicted": predicted}
        | {
            field: value
            for field in ("corpus", "speaker", "start", "end")
            if (value := getattr(clip, field)) not in (None, "")
        }
        | {"probabilities": dict(zip(run.labels, probabilities.tolist(), strict=True))}
        for clip, split, predicted, probabilities in run.predictions(result)
    ]
    setting = {"features": result.setting.features, "classifier": result.setting.classifier}
    extras = {
        "speakers": run.uar_by(result, "speaker"),
        "notes": run.remarks(result),
        "tuned": result.tuned,
        **result.insight,
    }
    return {**setting, **run.score(result)._asdict(), **extras, "predictions": predictions}
