import os
import sqlite3

import numpy as np
import pytest
from distributed import LocalCluster

import ser_core
from ser_core.features.featureset import FeatureSet, join_frames
from ser_core.features.table import extract_table


def test_only_what_is_new_is_extracted(demo, workspace, monkeypatch):
    compute, clips = workspace.compute(jobs=1), demo.clips[:30]
    assert extract_table(clips[:20], FeatureSet("mfcc"), compute).extracted == 20
    assert extract_table(clips, FeatureSet("mfcc"), compute).extracted == 10
    assert extract_table(clips, FeatureSet("mfcc", {"mfcc": {"bands": 30}}), compute).extracted == 30
    features = FeatureSet("mfcc+ms")
    monkeypatch.setattr(features.parts[0].extractor, "extract", None)
    assert extract_table(clips, features, compute).extracted == 30
    assert extract_table(clips, features, compute).extracted == 0
    assert not (workspace.root / "cache" / "frames.sqlite").exists()


def test_a_damaged_or_cleared_cache_heals(demo, workspace):
    def table():
        return extract_table(
            demo.clips[:8], FeatureSet("mfcc"), ser_core.Workspace(workspace.root).compute(), frames=True
        )

    first, path = table(), workspace.root / "cache" / "vectors.sqlite"
    frames = first.frames(3)
    with sqlite3.connect(path) as db:
        db.execute("UPDATE entry SET value = zeroblob(240) WHERE rowid = 2")
    assert table().extracted == 1
    workspace.cache.clear()
    assert np.array_equal(first.frames(3), frames)
    for file in path.parent.iterdir():
        file.unlink()
        file.write_bytes(b"garbage" * 999)
    assert np.array_equal(table().vectors, first.vectors)


def test_frames_join_at_the_finest_hop():
    joined = join_frames([np.array([[0], [1]]), np.arange(5)[:, None], np.array([[9]])], [0.03, 0.01, None])
    assert joined.tolist() == [[0, 0, 9], [0, 1, 9], [1, 2, 9], [1, 3, 9], [1, 4, 9]]


def test_workers_give_the_same_numbers(demo, tmp_path):
    runs = [
        ser_core.evaluate(
            demo,
            "mfcc+emd",
            ["gmm", "lstm"],
            parameters={"lstm.epochs": 5},
            compute=ser_core.Workspace(tmp_path / str(jobs)).compute(jobs=jobs),
        )
        for jobs in (1, 2)
    ]
    for alone, shared in zip(*(run.results for run in runs), strict=True):
        assert np.array_equal(alone.probabilities, shared.probabilities)


def test_a_cluster_equals_local_even_when_a_worker_dies(demo, workspace, tmp_path):
    local = ser_core.evaluate(demo, "mfcc+ms", ["svm", "gmm"], augment=1)
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**options, env={"SER_HOME": str(tmp_path / "elsewhere")}) as cluster:
        victim, killed = cluster.workers[0].pid, []

        def progress(label, done, total):
            if done == 1 and not killed:
                killed.append(os.kill(victim, 9))

        compute = workspace.compute(scheduler=cluster.scheduler_address, progress=progress)
        remote = ser_core.evaluate(demo, "mfcc+ms", ["svm", "gmm"], augment=1, compute=compute)
    assert killed and not (tmp_path / "elsewhere").exists()
    for here, there in zip(local.results, remote.results, strict=True):
        assert here.probabilities == pytest.approx(there.probabilities, abs=1e-4)
