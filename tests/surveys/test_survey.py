import itertools
import json
import math
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grimp
import numpy as np
import pandas as pd
import pytest

import manille
from manille.engine import processes
from manille.models.fitted import Models
from manille.surveys import cluster, running, shards
from manille.surveys.hand_classes import class_sizes, hand_classes

pytestmark = pytest.mark.usefixtures("rough_frequencies")

QUICK = {"after": "hearts", "deals": 60, "seed": 3}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    return folder, manille.survey(folder=folder, hands=230, threads=1, **QUICK).table


def test_a_row_is_the_analysis_of_its_hand_with_its_seed(tmp_path):
    table = manille.survey("", tmp_path, hands=3, precision=1).table
    for row in table.to_dict("records"):
        alone = manille.analyse(row["hand"], precision=1, seed=row["seed"]).table
        assert row["best"] == alone.index[0]
        assert [row[choice] for choice in alone.index] == alone.value.tolist()
        assert max(row[f"{choice}_error"] for choice in alone.index) <= 1


@pytest.mark.slow
def test_a_long_survey_uses_processes_and_goes_on_when_one_is_killed():
    # Defined here, it is sent by value: a worker could not import this file.
    def who(piece):
        time.sleep(0.02)
        return os.getpid()

    with processes.in_processes(who, itertools.count(), 2) as workers:
        other = next(worker for worker in itertools.islice(workers, 5000) if worker != os.getpid())
        os.kill(other, signal.SIGTERM)
        assert set(list(itertools.islice(workers, 30))[-10:]) == {os.getpid()}


@pytest.mark.slow
def test_processes_give_the_rows_of_one_thread(whole, tmp_path, monkeypatch):
    answers, has_started = [], threading.Event()

    def ask(pool, pipe, piece, ask=processes._WorkerProcesses._ask):
        answers.append(answer := ask(pool, pipe, piece))
        has_started.set()
        return answer

    # The threads would finish so short a survey before a process has started.
    def wait_for_the_process(share):
        assert has_started.wait(120)

    monkeypatch.setattr(processes._WorkerProcesses, "_ask", ask)
    monkeypatch.setattr(running, "_HANDS_FOR_PROCESSES", 0)
    monkeypatch.setattr(running, "_MOST_HANDS_A_BATCH", 10)
    monkeypatch.setattr(processes, "check_threads", lambda threads: 2)
    found = manille.survey(folder=tmp_path, hands=230, threads=2, progress=wait_for_the_process, **QUICK)
    # Its first piece only warms it up.
    assert len(answers) > 1 and found.table.equals(whole[1])


@pytest.mark.slow
def test_the_folder_is_plain_parquet(whole):
    folder, table = whole
    assert len(table) == 230 and pd.read_parquet(folder).equals(table.loc[:, "hand":"pass_model_error"])


def test_hands_come_as_self_play_brings_them(tmp_path):
    hands = manille.survey("hearts coinche", tmp_path, hands=12, deals=20).table.hand
    assert np.mean([manille.call_chances(hand)["hearts"] for hand in hands]) > 0.6


def test_the_classes_are_every_hand_once():
    classes = hand_classes()
    assert len(known := set(classes.tolist())) == 472_579 and class_sizes(classes).sum() == math.comb(32, 8)
    assert (np.bitwise_count(classes) == 8).all()
    for hand in np.random.default_rng(1).choice(classes, 50):
        renamed = {int.from_bytes(order, "little") for order in itertools.permutations(int(hand).to_bytes(4, "little"))}
        assert len(renamed & known) == 1
        assert class_sizes(np.array([hand])).tolist() == [len(renamed)]


@pytest.mark.slow
def test_an_interrupted_survey_of_all_hands_is_weighted_and_says_so(cli, tmp_path, monkeypatch):
    def write_and_stop(self, *shard, write=shards.StoredSurvey.write):
        write(self, *shard)
        raise KeyboardInterrupt

    monkeypatch.setattr(shards.StoredSurvey, "write", write_and_stop)
    result = cli("survey", "--all", "--deals", 2, "--out", tmp_path)
    assert result.exit_code == 130 and "200 of 472,579 hands" in result.stdout
    for row in manille.load_survey(tmp_path).table.itertuples():
        assert row.weight == len(set(itertools.permutations(row.hand.split("."))))


@pytest.mark.slow
def test_a_full_disk_keeps_finished_work_and_the_survey_goes_on(whole, tmp_path, monkeypatch):
    def fill_up(path, content, write=Path.write_bytes):
        if path.name.endswith("00001.parquet"):
            write(path, content[:100])
            raise OSError(28, "No space left on device")
        write(path, content)

    with monkeypatch.context() as patch, pytest.raises(manille.ManilleError, match="No space left"):
        patch.setattr(Path, "write_bytes", fill_up)
        manille.survey(folder=tmp_path, hands=230, **QUICK)
    assert not manille.load_survey(tmp_path).complete and len(pd.read_parquet(tmp_path)) == 200
    written = (tmp_path / "hands-00000.parquet").stat().st_mtime_ns
    again = manille.survey(folder=tmp_path, hands=230, threads=2, **QUICK)
    assert again.complete and again.table.equals(whole[1])
    assert (tmp_path / "hands-00000.parquet").stat().st_mtime_ns == written


def test_a_survey_can_grow_and_mends_a_shard_cut_short(whole, tmp_path):
    shutil.copytree(whole[0], tmp_path, dirs_exist_ok=True)
    (last := tmp_path / "hands-00001.parquet").write_bytes(last.read_bytes()[:100])
    assert manille.survey(folder=tmp_path, hands=10, **QUICK).table.equals(whole[1])
    grown = manille.survey(folder=tmp_path, hands=235, **QUICK).table
    assert len(grown) == 235 and grown[:230].equals(whole[1])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--after", "hearts", "--deals", 60], "differs in seed"),
        (["--all", "--after", "pass"], "neither --after nor --hands"),
        (["--hands", "1e9"], "10,000,000"),
        (["--after", "hearts pass pass pass"], "is over"),
        (["--play", "expert"], "--deals"),
        (["--after", "pass no-trump coinche"], "hardly ever"),
    ],
)
def test_refusals_leave_the_folder_alone(cli, whole, arguments, cause):
    before = {path: path.read_bytes() for path in whole[0].iterdir()}
    result = cli("survey", "--out", whole[0], *arguments)
    assert result.exit_code == 2 and cause in result.stderr
    assert {path: path.read_bytes() for path in whole[0].iterdir()} == before


def test_the_summary_is_of_the_rows(cli, whole):
    folder, table = whole
    result = cli(
        "survey", "--after", "hearts", "--deals", 60, "--seed", 3, "--hands", 230, "--out", folder, "--format", "json"
    )
    coinche = json.loads(result.stdout)["options"][0]
    assert (coinche["best"], coinche["value"]) == pytest.approx(
        ((table.best == "coinche").mean(), table.coinche.mean())
    )


@pytest.mark.slow
def test_dask_gives_the_same_numbers_though_a_worker_is_killed(whole, tmp_path):
    from distributed import Client, LocalCluster

    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as local, Client(local) as client:
        worker = [sys.executable, "-m", "dask", "worker", local.scheduler_address, "--host", "127.0.0.1"]
        worker += ["--nthreads", "1", "--no-nanny", "--no-dashboard", "--local-directory", tmp_path / "dask"]
        survey = [sys.executable, "-m", "manille", "survey", "--after", "hearts", "--deals", "60", "--seed", "3"]
        survey += ["--threads", "1", "--hands", "230"]
        survey += ["--out", tmp_path / "survey", "--scheduler", local.scheduler_address]
        processes = [subprocess.Popen(worker, stderr=subprocess.DEVNULL), subprocess.Popen(survey)]
        try:
            deadline = time.monotonic() + 120
            while (done := len(client.get_task_stream())) < 2 and time.monotonic() < deadline:
                time.sleep(0.02)
            processes[0].kill()
            processes[0].wait()
            # Of the survey's five batches, some are done and some are not.
            assert 2 <= done < 5 and processes[1].poll() is None
            processes.append(subprocess.Popen(worker, stderr=subprocess.DEVNULL))
            assert processes[1].wait(timeout=120) == 0
        finally:
            for process in processes:
                process.kill()
                process.wait()
    assert manille.load_survey(tmp_path / "survey").table.equals(whole[1])


def test_rows_of_retrained_players_are_never_added_to_old_ones(whole, tmp_path, monkeypatch):
    shutil.copytree(whole[0], tmp_path, dirs_exist_ok=True)
    monkeypatch.setattr(Models, "digest", lambda models: "retrained")
    with pytest.raises(manille.ManilleError, match="differs in after"):
        manille.survey("pass", tmp_path, hands=2, deals=60, seed=3)
    assert list(manille.survey(folder=tmp_path, hands=3, **QUICK).table.fit) == ["retrained"] * 3
    monkeypatch.setattr(Models, "digest", lambda models: "once more")
    assert list(manille.survey("hearts", tmp_path, hands=2, deals=10).table.fit) == ["once more"] * 2
    assert len(pd.read_parquet(tmp_path)) == len(manille.load_survey(tmp_path).table) == 2
    assert manille.load_survey(tmp_path / "_earlier-1").table.equals(whole[1])
    assert list(manille.load_survey(tmp_path / "_earlier-2").table.fit) == ["retrained"] * 3


def test_setting_a_survey_aside_goes_on_after_a_failure_and_moves_nothing_else(whole, tmp_path, monkeypatch):
    shutil.copytree(whole[0], tmp_path, dirs_exist_ok=True)
    (tmp_path / "notes.txt").touch()
    monkeypatch.setattr(Models, "digest", lambda models: "retrained")

    def only_once(path, target, rename=Path.rename):
        if any(target.parent.iterdir()):
            raise PermissionError
        rename(path, target)

    with monkeypatch.context() as failing, pytest.raises(manille.ManilleError, match="Cannot write"):
        failing.setattr(Path, "rename", only_once)
        manille.survey(folder=tmp_path, hands=2, **QUICK)
    manille.survey(folder=tmp_path, hands=2, **QUICK)
    assert manille.load_survey(tmp_path / "_earlier-1").table.equals(whole[1]) and (tmp_path / "notes.txt").exists()


def test_of_two_surveys_that_start_at_once_one_is_refused(tmp_path, monkeypatch):
    def claim(new, claim=shards._claim, both=threading.Barrier(2)):  # noqa: B008
        both.wait(60)
        return claim(new)

    monkeypatch.setattr(shards, "_claim", claim)
    with ThreadPoolExecutor(2) as pool:
        runs = [pool.submit(manille.survey, "hearts", tmp_path, hands=4, deals=10, seed=seed) for seed in (1, 2)]
    assert sorted(isinstance(run.exception(), manille.ManilleError) for run in runs) == [False, True]


@pytest.mark.slow
def test_a_scheduler_that_is_killed_costs_one_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    scheduler = [sys.executable, "-m", "dask", "scheduler", "--host", "127.0.0.1", "--port", str(port)]
    scheduler += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    survey = [sys.executable, "-m", "manille", "survey", "--out", tmp_path, "--scheduler", f"127.0.0.1:{port}"]
    with subprocess.Popen(scheduler, stderr=subprocess.PIPE, text=True) as server:
        try:
            next(line for line in server.stderr if "Scheduler at" in line)
            with subprocess.Popen(survey, stderr=subprocess.PIPE, text=True) as client:
                assert "Waiting for a Dask worker" in client.stderr.readline()
                server.kill()
                assert client.wait(60) == 2
                (message,) = client.stderr.readlines()
        finally:
            server.kill()
    assert "is gone" in message


def test_a_smaller_survey_that_finishes_last_shrinks_nothing(whole, tmp_path, monkeypatch):
    def write_after_the_larger(self, *shard, write=shards.StoredSurvey.write):
        shutil.copytree(whole[0], tmp_path, dirs_exist_ok=True)
        write(self, *shard)

    monkeypatch.setattr(shards.StoredSurvey, "write", write_after_the_larger)
    manille.survey(folder=tmp_path, hands=5, **QUICK)
    assert (both := manille.load_survey(tmp_path)).complete and both.table.equals(whole[1])


def test_the_larger_survey_restores_its_number_of_hands(tmp_path, monkeypatch):
    def write_after_the_smaller_plan(self, *shard, write=shards.StoredSurvey.write):
        plan = tmp_path / "_survey.json"
        plan.write_text(json.dumps(json.loads(plan.read_text()) | {"hands": 3}))
        write(self, *shard)

    monkeypatch.setattr(shards.StoredSurvey, "write", write_after_the_smaller_plan)
    manille.survey(folder=tmp_path, hands=6, **QUICK)
    assert json.loads((tmp_path / "_survey.json").read_text())["hands"] == 6


@pytest.mark.parametrize(
    ("name", "place"),
    [
        pytest.param("run-12:30", "run-12:30", marks=pytest.mark.skipif(os.name == "nt", reason="no colons")),
        ("~/surveys", "home/surveys"),
    ],
)
def test_a_folder_may_have_any_name(whole, tmp_path, monkeypatch, name, place):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("USERPROFILE", str(tmp_path / "home"))
    assert manille.survey(folder=name, hands=3, **QUICK).complete
    assert manille.load_survey(name).table.equals(whole[1][:3])
    assert [path.parent for path in tmp_path.rglob("*.parquet")] == [tmp_path / place]


@pytest.mark.slow
def test_a_piece_that_dask_gives_up_on_costs_one_message_and_no_finished_shard(tmp_path, monkeypatch):
    from distributed import LocalCluster

    first_shard = str(tmp_path / "hands-00000.parquet")

    def die_in_the_second_shard(batch):
        while batch.shard and not Path(first_shard).exists():
            time.sleep(0.05)
        return os._exit(1) if batch.shard else (batch.plan, 0, [{"seed": 0}] * len(batch.hands))

    monkeypatch.setattr(running, "valued", die_in_the_second_shard)
    settings = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"allowed_failures": 0}}
    with (
        LocalCluster(n_workers=1, threads_per_worker=2, local_directory=tmp_path / "_dask", **settings) as local,
        pytest.raises(manille.ManilleError, match="Dask gave up"),
    ):
        manille.survey(folder=tmp_path, hands=202, scheduler=local.scheduler_address, **QUICK)
    assert len(pd.read_parquet(first_shard)) == 200


def test_workers_are_compared_on_all_the_code_that_values_a_hand():
    imported = grimp.build_graph("manille", cache_dir=None).find_upstream_modules("manille.surveys.surveyor")
    assert {name.split(".")[1] for name in imported - {"manille"}} <= set(cluster.VALUING_CODE)
