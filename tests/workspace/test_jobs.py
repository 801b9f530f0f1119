import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import psutil
import pytest

import ser_core
from ser_core.errors import SerError
from ser_core.features.featureset import FeatureSet
from ser_core.features.table import extract_table
from ser_core.model.setting import grid
from ser_core.workspace import classroom
from ser_core.workspace.jobs import Jobs, job_process

DIE_WHILE_SAVING = """
import os, sys, ser_core
calls, replace = iter(range(10**6)), os.replace
corpus, workspace = ser_core.open_corpus(sys.argv[1]), ser_core.Workspace(sys.argv[2])
os.replace = lambda *paths: os._exit(9) if sys.argv[3] in str(paths[1]) else replace(*paths)
workspace.save_corpus(corpus, replacing=workspace.corpora.entries()[0].id)
"""


def compare(jobs, corpus, features="mfcc", classifier="svm"):
    return jobs.start(
        "compare",
        "test",
        corpora=[corpus],
        name="run",
        settings=[asdict(each) for each in grid([features], [classifier])],
    )


def wait(jobs, id, until=lambda job: not job.active):
    deadline = time.monotonic() + 120
    while not until(job := jobs.get(id)):
        assert job.active and time.monotonic() < deadline, job
        time.sleep(0.01)
    return job


@pytest.mark.parametrize("step", ["Reading", "Extracting", "Training"])
def test_a_killed_job_shows_as_interrupted_and_loses_nothing(workspace, demo, demo_folder, step):
    kept, jobs = workspace.save_corpus(demo), Jobs(workspace)
    if step == "Reading":
        id = jobs.start("import", "test", name="new", choice={}, path=str(demo_folder))
    else:
        id = compare(jobs, demo, *(("emd", "svm") if step == "Extracting" else ("mfcc", "lstm")))
    wait(jobs, id, lambda job: job.step.startswith(step) and (job.fraction > 0 or step == "Reading"))
    job_process(jobs.folder / id).kill()
    assert wait(jobs, id).status == "interrupted"
    assert (workspace.corpora.entries(), workspace.runs.entries()) == ([kept], [])
    assert all(clip.read() for clip in workspace.open_corpus(kept).clips)
    if step == "Extracting":
        assert extract_table(demo.clips, FeatureSet("emd"), workspace.compute()).extracted < len(demo.clips)


@pytest.mark.parametrize("folder", ["audio", "data", "corpora"])
def test_dying_while_saving_keeps_the_old_corpus(workspace, demo, demo_folder, folder):
    kept = workspace.save_corpus(demo.only(["sad", "happy"]))
    assert (
        subprocess.run(
            [sys.executable, "-c", DIE_WHILE_SAVING, demo_folder, workspace.root, f"{workspace.root / folder}"]
        ).returncode
        == 9
    )
    workspace.tidy()
    assert workspace.corpora.entries() == [kept]
    assert (
        len([clip.read() for clip in workspace.open_corpus(kept).clips])
        == len(list((workspace.root / "audio").iterdir()))
        == 72
    )


def test_cancelling_stops_the_workers_too(workspace, demo):
    jobs = Jobs(workspace)
    id = compare(jobs, demo, "emd", "lstm")
    wait(jobs, id, lambda job: job.fraction > 0.3)
    family = job_process(jobs.folder / id).children(recursive=True)
    jobs.cancel(id)
    assert jobs.get(id).status == "cancelled"
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in psutil.wait_procs(family, 3)[1])


def test_a_corpus_may_be_deleted_under_a_job(workspace, demo):
    entry, jobs = workspace.save_corpus(demo), Jobs(workspace)
    id = compare(jobs, workspace.open_corpus(entry))
    workspace.delete(workspace.corpora, entry.id)
    assert workspace.open_run(workspace.runs.get(wait(jobs, id).outcome)).tested[0].read()


def test_a_failed_import_leaves_nothing(workspace, tmp_path):
    (bad := tmp_path / "bad.zip").write_bytes(b"PK" + bytes(5000))
    jobs = Jobs(workspace)
    with bad.open("rb") as stream:
        job = wait(jobs, jobs.start("import", "test", uploads=[("bad.zip", stream)], name="bad", choice={}))
    assert job.status == "failed" and "bad.zip" in job.outcome
    jobs.dismiss(job.id)
    assert [path for path in workspace.root.rglob("*") if path.is_file() and path.name != "lock"] == []


def test_a_job_and_commands_share_a_workspace(workspace, demo, demo_folder, ser):
    jobs, env = Jobs(workspace), {"SER_HOME": str(workspace.root)}
    id = compare(jobs, demo, "mfcc+ms")
    with ThreadPoolExecutor(2) as pool:
        list(
            pool.map(lambda _: ser("evaluate", demo_folder, "--classifiers", "svm", "--save", "run", env=env), range(2))
        )
    assert wait(jobs, id).status == "done"
    assert sorted(entry.name for entry in workspace.runs.entries()) == ["run", "run (2)", "run (3)"]
    assert len({entry.summary["uar"] for entry in workspace.runs.entries()}) == 1


def test_visitors_take_turns(workspace, demo):
    anna, ben = (Jobs(classroom.workspace_for(workspace, classroom.new_token())) for _ in range(2))
    first = compare(anna, demo, "emd", "lstm")
    wait(anna, first, lambda job: job.status == "running")
    second = compare(ben, demo)
    wait(ben, second, lambda job: "1 ahead" in job.step)
    with pytest.raises(SerError, match="already have a job"):
        compare(anna, demo)
    anna.cancel(first)
    assert wait(ben, second).status == "done"
    assert ser_core.Workspace(workspace.root).runs.entries() == []
