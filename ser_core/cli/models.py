"""`ser train`, `ser predict` and `ser adapt`."""

from argparse import Namespace

from ser_core import api
from ser_core.cli.console import say, say_json, warn
from ser_core.cli.session import Session
from ser_core.files import write_atomically
from ser_core.model.batch import answers_csv
from ser_core.model.file import save_model


def train(arguments: Namespace) -> None:
    session = Session(arguments)
    corpora = [session.open(source) for source in arguments.corpora]
    model = api.train(
        corpora, arguments.features, arguments.classifier, score=arguments.score, **session.training_options()
    )
    save_model(model, arguments.output)
    for note in model.card["notes"]:
        warn(f"warning: {note}")
    if arguments.json:
        say_json({"output": str(arguments.output), **model.summary()})
    else:
        say(
            f"wrote {arguments.output}: {model.setting.title}, from {model.card['clips']:,} clips "
            f"of {', '.join(model.labels)}"
        )


def predict(arguments: Namespace) -> None:
    compute = Session(arguments).compute
    answers = api.predict(
        arguments.model, arguments.audio, labels=arguments.labels, timeline=arguments.timeline, compute=compute
    )
    if arguments.output:
        write_atomically(arguments.output, answers_csv(answers).encode())
    if arguments.json:
        say_json([answer.as_json() for answer in answers])
        return
    for answer in answers:
        say(f"{answer.file}: {answer.prediction.in_words()}")
        for segment in answer.segments or []:
            say(f"  {segment.start:8.2f} to {segment.end:8.2f} s  {segment.prediction.in_words()}")


def adapt(arguments: Namespace) -> None:
    session = Session(arguments)
    adapted = api.adapt(arguments.model, session.only_labels(session.open(arguments.corpus)), compute=session.compute)
    save_model(adapted.model, arguments.output)
    for skipped in adapted.skipped:
        warn(f"skipped {skipped}")
    if arguments.json:
        say_json(
            {
                "output": str(arguments.output),
                "before": adapted.before,
                "after": adapted.after,
                **adapted.model.summary(),
            }
        )
    else:
        say(f"wrote {arguments.output}: UAR on takes left out went from {adapted.before:.0%} to {adapted.after:.0%}")
