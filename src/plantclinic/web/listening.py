"""The address that the server listens on."""

import errno
import os
import socket
from dataclasses import dataclass
from ipaddress import ip_address

from plantclinic.errors import InputError

_ADVICE = {
    errno.EADDRINUSE: "another program has this port. Stop it, or give another with --port",
    errno.EADDRNOTAVAIL: "this machine has no such address. Check --host",
}


@dataclass(frozen=True)
class Address:
    ip: str

    @classmethod
    def of(cls, host: str) -> "Address":
        try:
            found = socket.getaddrinfo(
                host.removeprefix("[").removesuffix("]"), None, type=socket.SOCK_STREAM
            )
        except (OSError, ValueError):
            raise InputError(f'--host: "{host}" is no address or name of this machine.') from None
        # IPv4 first, as that is what people take localhost for.
        return cls(str(min(found, key=lambda each: each[0])[4][0]))

    @property
    def is_loopback(self) -> bool:
        return ip_address(self.ip).is_loopback

    @property
    def is_every_address(self) -> bool:
        return ip_address(self.ip).is_unspecified

    def url(self, port: int) -> str:
        host = "localhost" if self.is_every_address else f"[{self.ip}]" if ":" in self.ip else self.ip
        return f"http://{host}:{port}"

    def listen(self, port: int) -> socket.socket:
        family = socket.AF_INET6 if ":" in self.ip else socket.AF_INET
        both = self.ip == "::" and socket.has_dualstack_ipv6()
        try:
            listener = socket.create_server((self.ip, port), family=family, dualstack_ipv6=both)
        except OSError as error:
            cause = _ADVICE.get(error.errno or 0) or os.strerror(error.errno or 0)
            raise InputError(f"Cannot listen on {self.ip}, port {port}: {cause}.") from None
        # Connections inherit it. Without it each reply waits 40 ms, and asyncio sets it only on its own.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener
