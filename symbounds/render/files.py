"""Writing a file whole or not at all."""

import os
import shutil
from pathlib import Path

from symbounds.errors import InputError


def write_whole(path: str | os.PathLike[str], content: bytes) -> None:
    """Replace the file, or raise `InputError` and leave it as it was. A link is followed, and rights are kept."""
    target = Path(os.path.realpath(path))
    # A draft made with `open`, beside the target, has the rights of any new file there. A temporary file has not.
    draft = target.with_name(f".symbounds-{os.urandom(6).hex()}")
    try:
        if target.exists() and not target.is_file():  # A device or a pipe must not be replaced.
            target.write_bytes(content)
            return
        if target.exists():
            target.open("ab").close()  # Fails if the file is read-only, which a rename would not notice.
        file = draft.open("xb")
        try:
            with file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
