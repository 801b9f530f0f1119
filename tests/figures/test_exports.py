import csv
import re
from dataclasses import replace

import pytest

import ser_core
from ser_core.evaluation.diagnostics import likely_mislabelled
from ser_core.figures import tables
from ser_core.figures.report import html_report

NASTY = {"sad": "<script>alert(1)</script>", "happy": r"=1+\input{x}$_&", "angry": "../**a**"}


@pytest.fixture(scope="module")
def run(demo):
    clips = tuple(
        clip._replace(emotion=NASTY[clip.emotion], speaker=f"<img src=x>{clip.speaker}")
        for clip in demo.only(NASTY).clips
    )
    return ser_core.evaluate(replace(demo, name="<h1>", clips=clips), "mfcc", ["svm", "mlr"])


def test_the_report_is_self_contained_and_labels_stay_text(run):
    body = html_report(run, "<marquee>").split("</head>")[1]
    assert not re.search(r"<script>alert|<img|<marquee|<script[^>]* src=|<link", body)
    assert "&lt;script&gt;alert(1)" in body


def test_csv_holds_no_formula_and_latex_no_command(run):
    assert not any(cell.startswith("=") for row in csv.reader(tables.predictions_csv(run).splitlines()) for cell in row)
    assert r"=1+\textbackslash{}input\{x\}\$\_\&" in tables.latex_tables(run)


def test_a_model_with_one_answer_is_flagged(run):
    stuck = replace(run.results[0], probabilities=0 * run.results[0].probabilities + [1, 0, 0])
    assert "nearly one answer" in run.remarks(stuck)[0]
    assert run.remarks(run.results[0]) == []


def test_a_wrong_label_is_pointed_out(demo):
    planted = demo.clips[0]._replace(emotion="sad")
    run = ser_core.evaluate(replace(demo, clips=(planted, *demo.clips[1:])), "mfcc+prosody")
    assert (planted, "angry") in [suspect[:2] for suspect in likely_mislabelled(run, 3)]
