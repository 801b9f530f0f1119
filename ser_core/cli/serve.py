"""`ser app`."""

import os
import socket
import sys
from argparse import Namespace
from pathlib import Path

import ser_core
from ser_core.cli.console import say
from ser_core.errors import SerError


def serve(arguments: Namespace) -> None:
    """Streamlit reads the safe defaults from the .streamlit folder beside app.py."""
    from streamlit.web import cli

    beside = Path(ser_core.__file__).parents[1]
    app = beside / "ser_studio" / "app.py"  # in a wheel
    options = {"server.port": arguments.port} | ({"server.headless": "true"} if arguments.headless else {})
    if arguments.share:
        options |= _share(arguments)
    elif arguments.host or arguments.cert or arguments.key:
        raise SerError("--host, --cert and --key go with --share")
    flags = [f"--{name}={value}" for name, value in options.items()]
    sys.stdout.flush()
    cli.main(["run", str(app if app.exists() else beside / "app.py"), *flags], prog_name="ser app")


def _share(arguments: Namespace) -> dict[str, object]:
    import segno

    from ser_core.workspace import Workspace, classroom
    from ser_core.workspace.certificate import self_signed

    if bool(arguments.cert) != bool(arguments.key):
        raise SerError("--cert and --key go together")
    if missing := [path for path in (arguments.cert, arguments.key) if path and not path.is_file()]:
        raise SerError(f"{missing[0]}: no such file")
    home = Workspace()
    host = arguments.host or (_own_address() if arguments.listen == "0.0.0.0" else arguments.listen)
    certificate, key = (arguments.cert, arguments.key) if arguments.cert else self_signed(home.root / "tls", host)
    link = f"https://{host}:{arguments.port}/"
    os.environ["SER_SHARE"] = link
    classroom.expire_visitors(home)
    segno.make(link).terminal(compact=True)
    say(
        f"Class link:   {link}\nTeacher link: {link}?teacher={classroom.teacher_secret(home)} "
        " (keep it off the projector)"
    )
    if not arguments.cert:
        say(
            "Browsers will warn that the certificate is self-signed: choose Advanced, then "
            "Proceed. --cert and --key avoid that."
        )
    return {
        "server.address": arguments.listen,
        "server.allowedHosts": "*",
        "server.headless": "true",
        "server.sslCertFile": certificate,
        "server.sslKeyFile": key,
        "server.maxUploadSize": classroom.QUOTA_MB,
        "browser.serverAddress": host,
        "logger.hideWelcomeMessage": "true",  # which would look up the public address
    }


def _own_address() -> str:
    """The first address that others on the network could reach, found without sending anything."""
    import psutil

    up = [
        name
        for name, stats in psutil.net_if_stats().items()
        if stats.isup and not name.startswith(("docker", "br-", "virbr"))
    ]
    addresses = [
        each.address for name in up for each in psutil.net_if_addrs().get(name, []) if each.family == socket.AF_INET
    ]
    return next((address for address in addresses if not address.startswith(("127.", "169.254."))), "localhost")
