"""Writes each fuzz target's first inputs to DIRECTORY/TARGET.corpus."""

import json
import pathlib
import ssl
import struct
import sys


def query(name, kind):
    labels = b"".join(bytes([len(label)]) + label for label in name.split(b"."))
    return struct.pack("!6H", 63, 0x100, 1, 0, 0, 0) + labels + struct.pack("!BHH", 0, kind, 1)


def hello(name):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    sent = ssl.MemoryBIO()
    try:
        context.wrap_bio(ssl.MemoryBIO(), sent, server_hostname=name).do_handshake()
    except ssl.SSLWantReadError:
        pass
    return sent.read()


def in_records(record, step):
    parts = (record[at : at + step] for at in range(5, len(record), step))
    return b"".join(record[:3] + struct.pack("!H", len(part)) + part for part in parts)


LONGEST_NAME = b".".join([b"a" * 63] * 3 + [b"b" * 61])
HELLOS = [hello(name) for name in ("a.test", "A.TEST.", "b.test", None)]
PROFILES = [
    {"$schema": "x", "version": 1, "description": "x", "extends": ["default"]},
    {"workspace": {"root": ".", "read": "allow", "write": "gated"}, "host": {"read": "deny"}},
    {"paths": [{"path": "~/a", "write": "allow", "optional": True, "create": False}]},
    {"hide": ["**/*.key"], "git": "commit", "sockets": ["/s"], "devices": [], "home": "real"},
    {"env": {"keep": ["CI"], "set": {"A": "${B}"}}, "syscalls": {"allow": ["perf"]}},
    {"require": ["ReadBoundary"], "min_level": "full", "command": "gated", "limits": {}},
    {"network": {"access": "deny", "ports": [443], "loopback": [1], "listen": [2]}},
    {"network": {"targets": ["*.a.test:1"], "proxy": "http://u:p@b.test:1", "private": True}},
    {"network": {"addresses": ["10.0.0.0/8:1"], "proxy": None}},
    {
        "isolation": "unconfined",
        "ack_unconfined": True,
        "network": "allow",
        "host": {"write": "allow"},
        "workspace": {"write": "allow"},
    },
]
SEEDS = {
    "dns": [query(name, kind) for name in (b"A.test", LONGEST_NAME) for kind in (1, 28, 65)],
    "hello": HELLOS
    + [in_records(record, step) for record in HELLOS for step in (3, 100)]
    + [skipped + HELLOS[2] for skipped in (b"\x15\3\1\0\2\1\x5a", b"\x16\3\1\0\0")]
    + [b"GET / HTTP/1.1\r\n\r\n", b"\x16\x03\x01\x40\x00" + bytes(16 << 10)],
    "proxy": [
        b"HTTP/1.1 200 Connection established\r\nVia: a\r\n\r\nSSH-2.0",
        b"HTTP/1.0 407\n\n",
        b"HTTP/1.1 200 " + b"a" * (8 << 10),
        LONGEST_NAME + b":" + b"p" * 4000,
    ],
    "destinations": [
        b"443",
        b"*.A.test.:443",
        b"localhost:1",
        LONGEST_NAME + b":65535",
        b"10.1.0.0/16:5432",
        b"[2001:db8::]/32:1",
        b"[::ffff:10.0.0.0/104]:1",
        b"[64:ff9b::a00:1]:1",
        b"http://u%40:p@a.test:3128/",
        b"http://" + b"u" * 4096 + b"@[::1]",
    ],
    "profile": [json.dumps(profile).encode() for profile in PROFILES] + [b"\xef\xbb\xbf{ // a"],
}

for target, seeds in SEEDS.items():
    corpus = pathlib.Path(sys.argv[1], f"{target}.corpus")
    corpus.mkdir(exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
