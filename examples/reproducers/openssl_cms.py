"""Shows that OpenSSL 4.0 refuses its own CMS signature if that holds its content and has no signed attributes.

usage: openssl_cms.py PATH_TO_LIBCRYPTO_SO

It runs the `openssl` program that is installed beside that library. Prints each defect that the library has, and
exits with 1 if there was one.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

LIBRARIES = Path(sys.argv[1]).absolute().parent
ENVIRONMENT = {"LD_LIBRARY_PATH": str(LIBRARIES), "OPENSSL_CONF": os.devnull}


def succeeds(folder: str, words: str) -> bool:
    command = [str(LIBRARIES.parent / "bin" / "openssl"), *words.split()]
    return subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, check=False).returncode == 0


def refuses_its_own(algorithm: str) -> bool:
    verify = "cms -verify -noverify -binary -inform DER -in signed"
    controls = [
        f"req -x509 -newkey {algorithm} -nodes -subj /CN=signer -keyout key -out cert",
        "cms -sign -noattr -nodetach -binary -signer cert -inkey key -in content -outform DER -out signed",
        f"{verify} -content content",
    ]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "content").write_text("hello")
        if not all(succeeds(folder, control) for control in controls):
            sys.exit("the library fails the control, so nothing can be concluded")
        return not succeeds(folder, verify)


found = [name for name in ("ML-DSA-44", "SLH-DSA-SHA2-128f") if refuses_its_own(name)]
for name in found:
    print(f"CMS_verify refuses a signature of {name} with no attributes, unless it is given the content again")
sys.exit(1 if found else 0)
