"""Thirty visitors classify a clip at the same moment while a job trains, all on loopback.

Each visitor speaks the browser's protocol, since thirty browsers would take the server's cores.
"""

import ssl
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

import ser_core
from benchmarks.common import DATA, SER, tree_megabytes
from ser_core.model.setting import grid
from ser_core.workspace.jobs import Jobs
from tests.browser.harness import Server

VISITORS = 30


class Visitor:
    def __init__(self, url: str, certificate: Path) -> None:
        self.url, self.http, self.elements = url, requests.Session(), dict[str, Any]()
        self.http.trust_env, self.http.verify = False, str(certificate)
        self.http.get(f"{url}/_stcore/health")
        trusting = ssl.create_default_context(cafile=certificate)
        self.socket = connect(
            f"{url.replace('https', 'wss')}/_stcore/stream", ssl=trusting, proxy=None, max_queue=None, legacy=True
        )
        self.rerun(BackMsg())

    def classify(self, clip: Path) -> float:
        started, data, asking, answer = time.perf_counter(), clip.read_bytes(), BackMsg(), BackMsg()
        asking.file_urls_request.request_id, asking.file_urls_request.session_id = "clip", self.session
        asking.file_urls_request.file_names.append(clip.name)
        urls = self.exchange(asking, "file_urls_response").file_urls[0]
        headers = {"X-Xsrftoken": str(self.http.cookies["_streamlit_xsrf"])}
        self.http.put(self.url + urls.upload_url, files={"file": (clip.name, data)}, headers=headers).raise_for_status()
        widget = answer.rerun_script.widget_states.widgets.add(id=self.elements["file_uploader"].id)
        widget.file_uploader_state_value.uploaded_file_info.add(
            name=clip.name, size=len(data), file_id=urls.file_id, file_urls=urls
        )
        self.rerun(answer)
        if "metric" not in self.elements:
            raise SystemExit(f"a visitor got no answer: {self.elements.get('alert')}")
        return time.perf_counter() - started

    def rerun(self, message: BackMsg) -> None:
        message.rerun_script.page_name = "microphone"
        self.exchange(message, "script_finished")

    def exchange(self, message: BackMsg, until: str) -> Any:
        self.socket.send(message.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(self.socket.recv(60, decode=False))
            if reply.HasField("new_session"):
                self.session = reply.new_session.initialize.session_id
            elif kind := reply.delta.new_element.WhichOneof("type"):
                self.elements[kind] = getattr(reply.delta.new_element, kind)
            elif reply.WhichOneof("type") == until:
                return getattr(reply, until)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(VISITORS) as pool:
        workspace, clips = ser_core.Workspace(Path(folder, "home")), sorted((DATA / "emodb").iterdir())[::17]
        corpus, jobs = ser_core.open_corpus(DATA / "emodb", workspace=workspace), Jobs(workspace)
        with Server(
            workspace.root,
            [SER, "app", "--share", "--listen", "127.0.0.1", "--host", "localhost", "--port"],
            scheme="https",
        ) as server:
            certificate = next(workspace.root.glob("tls/*.crt"))
            Visitor(server.url, certificate).classify(clips[-1])
            alone = tree_megabytes(server.process.pid)
            visitors = list(pool.map(lambda _: Visitor(server.url, certificate), range(VISITORS)))
            settings = [asdict(setting) for setting in grid(["mfcc+ms"], ["lstm", "gmm"])]
            job = jobs.start("compare", "training", corpora=[corpus], name="run", settings=settings, protocol="paper")
            while jobs.get(job).active and not jobs.get(job).step.startswith("Training"):
                time.sleep(0.2)
            time.sleep(4)  # until it has both cores busy
            waits = list(pool.map(Visitor.classify, visitors, clips))
            print(
                f"median {np.median(waits):.1f} s, 95% within {np.percentile(waits, 95):.1f} s; the "
                f"job is {jobs.get(job).status}"
            )
            print(
                f"server: {alone:,.0f} MB after one visitor, "
                f"{tree_megabytes(server.process.pid):,.0f} MB after {VISITORS} more"
            )
            jobs.cancel(job)


if __name__ == "__main__":
    main()
