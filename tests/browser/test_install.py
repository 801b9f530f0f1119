import os
import re
import shutil
import site
import subprocess
import sys
import sysconfig
import venv

from pages.widgets.sitemap import PAGES
from tests.browser.harness import ROOT, Server, User, chromium


def test_the_wheel_and_the_example_plugin_outside_the_checkout(playwright, demo, workspace, tmp_path):
    """A new environment gets the wheels. It borrows this one's libraries, but not its link to the checkout."""
    pip, environment = [sys.executable, "-m", "pip", "--quiet"], tmp_path / "environment"
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, "wheel", *offline, "--wheel-dir", tmp_path, ROOT, ROOT / "plugins" / "example"], check=True)
    venv.create(environment, symlinks=os.name != "nt")
    paths = sysconfig.get_paths(vars={"base": environment, "platbase": environment})
    subprocess.run([*pip, "--python", environment, "install", *offline, *tmp_path.glob("*.whl")], check=True)
    installed = environment / paths["purelib"]
    assert sorted(path.name for path in installed.iterdir() if "-" not in path.name) == [
        "ser_core",
        "ser_example",
        "ser_plugins",
        "ser_studio",
    ]
    (installed / "libraries.pth").write_text("\n".join(site.getsitepackages()))

    ser = shutil.which("ser", path=paths["scripts"])
    answer = subprocess.run(
        [ser, "predict", "starter-lite", demo.clips[0].path], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert re.search(r": \w+ \(\d+%\)", answer.stdout)
    workspace.save_corpus(demo)
    with (
        Server(workspace.root, [ser, "app", "--headless", "--port"], cwd=tmp_path) as server,
        chromium(playwright) as browser,
    ):
        user = User(browser, server.url).open()
        for name in PAGES:
            user.go(name)
        user.sees("ser-example 1.0.0").go("Train and compare").press("Fast").press("FOREST").press("More options")
        user.choose("Features", "bands").press("Plugin parameters").sees("bands.count").sees("forest.trees").shoot(
            "third-party"
        )
        user.click("Train and compare").sees("forest on bands", 90)
        assert {each.laddr.ip for each in server.process.net_connections()} == {"127.0.0.1"}
        assert user.hosts == {"localhost"}
