"""Start JupyterLab on a work folder."""

import secrets
from pathlib import Path

import nbformat
from jupyterlab.labapp import LabApp
from nbformat.sign import NotebookNotary

from kwik_teach.course.content import FIRST_PAGE
from kwik_teach.course.kernels import encrypted_kernels
from kwik_teach.course.work_folder import shipped
from kwik_teach.engine import arguments


def open_lab(folder: Path, port: int, browser: bool) -> None:
    """Serve on loopback, behind a token, until interrupted."""
    token = secrets.token_hex(24)
    page = f"lab/tree/{FIRST_PAGE}" if (folder / FIRST_PAGE).exists() else "lab"
    settings = {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.port": arguments.integer("--port", port, 0, 65535),
        "ServerApp.log_level": "WARN",
        "ServerApp.allow_root": True,  # as in a container
        "ServerApp.answer_yes": True,  # one Ctrl-C stops it, with no question
        "ServerApp.tornado_settings": {
            "ws_ping_interval": 0
        },  # loopback needs no pings, and Tornado warns of them
        "ServerApp.root_dir": folder.resolve(),
        "LabApp.log_level": "WARN",
        "LabApp.default_url": f"/{page}",
        "LabApp.open_browser": browser,
        "IdentityProvider.token": token,  # even if the reader's Jupyter settings turn it off
    }
    server = LabApp.initialize_server([f"--{name}={value}" for name, value in settings.items()])
    server.kernel_manager.config.merge(encrypted_kernels())
    _trust_the_book(server.contents_manager.notary)
    address = f"{server.connection_url}{page}?token={token}"  # Jupyter's own log hides the token
    server.io_loop.add_callback(print, f"\nThe book is at {address}\nCtrl-C stops it.\n", flush=True)
    server.start()


def _trust_the_book(notary: NotebookNotary) -> None:
    """Vouch for the outputs that the book ships, and no others, or Jupyter calls each chapter untrusted."""
    for path in shipped().values():
        notary.sign(nbformat.read(path, 4))
