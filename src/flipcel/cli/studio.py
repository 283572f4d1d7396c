"""`flipcel studio`: slice, time and preview in the browser."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from flipcel.cli.options import LoadOptions, SheetFile, with_load_options

_PORT = "The port to listen on. Without it, 8642 or any that is free."


@with_load_options
def studio(
    file: SheetFile,
    options: LoadOptions,
    port: Annotated[int | None, typer.Option(min=0, max=65535, metavar="N", help=_PORT)] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Print the address, but open no browser.")] = False,
) -> None:
    """Slice, time and preview a sheet in the browser. Edits are saved beside the art."""
    import threading
    import webbrowser

    from flipcel.studio.server import listener_on, server_for
    from flipcel.studio.workspace import Workspace

    with listener_on(port) as listener, suppress(KeyboardInterrupt):
        server = server_for(Workspace(Path(file), options))
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        print(address, flush=True)
        if not no_open:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.run([listener])
