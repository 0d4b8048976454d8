"""Loaded into each Python process under 'evals record'.

When a client opens a connection to a model's API, this opens one to the recorder instead and names the host that
the client asked for, to which the recorder passes it on. It sits below every SDK and mock, so it takes no part in
choosing where a call goes.
"""
import os
import sys
from importlib.machinery import PathFinder

PORT, TOKEN, CAPTURED, UNREADABLE, *VARIABLES = (os.environ.get("EVALS_RECORDER", "") or "   ").split(" ")


def origin(host, port):
    """The origin of a model's API: a well-known one, or one that the product has put in a base-URL variable."""
    import re

    address = f"{host}:{port}"
    if address == f"127.0.0.1:{PORT}":
        return None
    if re.search(CAPTURED, address):
        return ("https://" if address.endswith(":443") else "http://") + address
    for name in VARIABLES:
        url = re.match(r"(https?)://([^/:?]+)(?::(\d+))?", os.environ.get(name, ""))
        if url and address == f"{url[2]}:{url[3] or (443 if url[1] == 'https' else 80)}":
            return f"{url[1]}://{address}"
    return None


def greeting(destination):
    return f"EVALS {TOKEN} {destination}\n".encode()


def dial(destination):
    import socket

    link = socket.create_connection(("127.0.0.1", int(PORT)))
    link.sendall(greeting(destination))
    return link


def patch_httpcore(module):
    connect = module.SyncBackend.connect_tcp

    def connect_tcp(self, host, port, *args, **options):
        destination = origin(host, port)
        if not destination:
            return connect(self, host, port, *args, **options)
        stream = connect(self, "127.0.0.1", int(PORT))
        stream.write(greeting(destination))
        stream.start_tls = lambda *_, **__: stream
        return stream

    module.SyncBackend.connect_tcp = connect_tcp


def patch_async_httpcore(module):
    connect = module.AutoBackend.connect_tcp

    async def connect_tcp(self, host, port, *args, **options):
        destination = origin(host, port)
        if not destination:
            return await connect(self, host, port, *args, **options)
        stream = await connect(self, "127.0.0.1", int(PORT))
        await stream.write(greeting(destination))

        async def start_tls(*_, **__):
            return stream

        stream.start_tls = start_tls
        return stream

    module.AutoBackend.connect_tcp = connect_tcp


def patch_connections(module):
    """For urllib and requests."""
    patch_connection(module.HTTPConnection, "http:")
    patch_connection(module.HTTPSConnection, "https:")


def patch_connection(kind, scheme):
    connect = kind.connect

    def connect_through_recorder(self):
        destination = origin(self.host, self.port) or ""
        if not destination.startswith(scheme) or self._tunnel_host or getattr(self, "cert_file", None):
            return connect(self)
        self.sock, self.is_verified = dial(destination), True
        if isinstance(self.timeout, (int, float)):
            self.sock.settimeout(self.timeout)

    kind.connect = connect_through_recorder


def patch_socket(module):
    """Whatever still looks up a model's API goes round the recorder, which is told so."""
    look_up = module.getaddrinfo

    def getaddrinfo(host, port, *args, **options):
        import re

        name = host.decode() if isinstance(host, bytes) else host
        if origin(name, port) or name != "127.0.0.1" and re.search(UNREADABLE, f"{name}:{port}"):
            dial(f"missed://{name}:{port}").close()
        return look_up(host, port, *args, **options)

    module.getaddrinfo = getaddrinfo


PATCHES = {"socket": patch_socket, "http.client": patch_connections, "urllib3.connection": patch_connections}
for package in ("httpcore", "httpcore2"):
    PATCHES.update({package + "._backends.sync": patch_httpcore, package + "._backends.auto": patch_async_httpcore})


def patch(module):
    try:
        PATCHES[module.__name__](module)
    except AttributeError:
        pass  # another version of the library, whose calls are then reported as missed


class Patcher:
    """Patches a library when the product imports it, so that no other process pays for the import."""

    @staticmethod
    def find_spec(name, path=None, target=None):
        spec = PathFinder.find_spec(name, path) if name in PATCHES else None
        if spec and hasattr(spec.loader, "path"):  # a loader of this file alone
            load = spec.loader.exec_module
            spec.loader.exec_module = lambda module: load(module) or patch(module)
        return spec


if TOKEN:
    sys.meta_path.insert(sys.meta_path.index(PathFinder), Patcher)
    for imported in PATCHES.keys() & sys.modules.keys():
        patch(sys.modules[imported])

# This file hides any other of its name, which must still run.
hidden = PathFinder.find_spec(__name__, [folder for folder in sys.path if os.path.abspath(folder) != os.path.dirname(__file__)])
if hidden:
    from importlib.util import module_from_spec

    sys.modules[__name__] = module_from_spec(hidden)
    hidden.loader.exec_module(sys.modules[__name__])
