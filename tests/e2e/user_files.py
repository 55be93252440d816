"""Folders of a user's files, and the table that `replay` makes of them."""

import base64
import hashlib
import json
import subprocess

from key_files import write

PASSWORD = "correct hörse battery staple"


def replay(pqtrial, files, *options, impl="reference", **more):
    folder = write(pqtrial.folder / f"in-{next(pqtrial.numbers)}", files) if isinstance(files, dict) else files
    return pqtrial.bundled("replay", folder, "--impl", impl, *options, **more)


def table(pqtrial, result):
    """By file, the first library's entry in the JSON report."""
    rows = json.loads(pqtrial("report", result.out, "--format", "json").stdout)["files"]
    return {row["file"]: {"holds": row.get("holds", ""), **row["results"][0]} for row in rows}


def states(pqtrial, result):
    return {name: row["result"] for name, row in table(pqtrial, result).items()}


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def url64(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def der(tag, *parts):
    content = b"".join(parts)
    size = len(content).to_bytes(4, "big").lstrip(b"\0") or b"\0"
    return bytes([tag]) + (size if len(content) < 128 else bytes([128 + len(size)]) + size) + content


def pkcs8(key, content):
    """The key's algorithm around this privateKey."""
    return der(0x30, der(2, b"\0"), key.der("seed")[5:18], der(4, content))


def traces_of(secrets):
    """Every 16 bytes of them, as bytes, hex, and base64 at each alignment; and their hashes."""
    traces = set()
    for secret in secrets:
        pieces = [secret[at : at + 16] for at in range(len(secret) - 15)] + [hashlib.sha256(secret).digest()[:16]]
        for piece in pieces:
            traces |= {piece, piece.hex().encode()[:16], piece.hex().upper().encode()[:16]}
            traces.add(base64.b64encode(piece[:12]))
    return traces


def leaks(result, traces):
    texts = [result.text.encode(), *(path.read_bytes() for path in result.out.rglob("*") if path.is_file())]
    return any(text[at : at + 16] in traces for text in texts for at in range(len(text) - 15))


class OpenSsl:
    """The program of the OpenSSL peer, at work in one folder."""

    def __init__(self, library, folder):
        self.program, self.folder = library.parents[1] / "bin" / "openssl", folder
        folder.mkdir(exist_ok=True)

    def __call__(self, line):
        words = [word.replace("PASSWORD", f"pass:{PASSWORD}") for word in line.split()]
        return subprocess.run([self.program, *words], cwd=self.folder, capture_output=True, check=True).stdout
