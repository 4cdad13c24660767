"""Which reader a file needs, and whether its content agrees with its name."""

from __future__ import annotations

import io
import re
import zipfile

from relkg.errors import RelkgError
from relkg.reading.limits import check_unpacked_size

READERS = {
    ".pdf": "pdf",
    ".docx": "docx",
    ".pptx": "pptx",
    ".xlsx": "xlsx",
    ".csv": "delimited",
    ".tsv": "delimited",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".md": "markdown",
    ".markdown": "markdown",
    ".mdx": "mdx",
    ".rst": "rst",
    ".txt": "plain",
    ".eml": "mime",
    ".mht": "mime",
    ".mhtml": "mime",
    ".doc": "mime",
}
_SAVE_AS = {
    **dict.fromkeys((".odt", ".rtf", ".pages"), ".docx"),
    **dict.fromkeys((".ppt", ".odp", ".key"), ".pptx"),
    **dict.fromkeys((".xls", ".ods", ".numbers"), ".xlsx"),
}
_PACKAGES = {"word/": ".docx", "ppt/": ".pptx", "xl/": ".xlsx"}
_BINARY = {".pdf": "a PDF", ".docx": "a Word document", ".pptx": "a presentation", ".xlsx": "a workbook"}
_FOREIGN = {
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"): (
        "an image",
        "run OCR on it and upload the result",
    ),
    (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ"): ("an archive", "unpack it and upload its files"),
    (b"{\\rtf",): ("an RTF document", "open it and save it as .docx"),
}
_OLE = b"\xd0\xcf\x11\xe0"
_WEB_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html[\s>])", re.IGNORECASE)


def damaged(suffix: str) -> RelkgError:
    return RelkgError(f"The {suffix} file is truncated or damaged; download or export it again.")


def password_protected() -> RelkgError:
    return RelkgError("The file is password-protected; save a copy without the password and upload that.")


def suffix_of(name: str) -> str:
    """The file's extension in lower case, if it is one that can be read."""
    found = re.search(r"\.\w{1,10}$", name.strip().lower())
    suffix = found[0] if found else ""
    if suffix in _SAVE_AS:
        raise RelkgError(f"{suffix} files are not supported; save the file as {_SAVE_AS[suffix]} or PDF.")
    if suffix not in READERS:
        cause = f"{suffix} files are" if suffix else "Files without an extension are"
        raise RelkgError(f"{cause} not supported; convert or rename the file to one of {', '.join(READERS)}.")
    return suffix


def check_content(suffix: str, data: bytes) -> None:
    for signatures, (what, remedy) in _FOREIGN.items():
        if data.startswith(signatures):
            raise RelkgError(f"The file is named {suffix} but is {what}; {remedy}.")
    if data.startswith(_OLE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise password_protected()
        if suffix == ".doc":
            raise RelkgError("Word's older binary .doc format is not supported; save the file as .docx or PDF.")
        raise RelkgError(
            f"The file is named {suffix} but is in an older Office format; "
            "open it and save it as .docx, .pptx or .xlsx."
        )
    if data.startswith(b"PK\x03\x04"):
        actual = _package_suffix(suffix, data)
    elif data.lstrip().startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        actual = ".pdf"
    elif _WEB_PAGE.match(data[:1024]) and READERS[suffix] not in ("html", "markdown", "mdx", "mime"):
        actual = ".html"
    elif suffix not in _BINARY:
        return
    elif b"\0" in data[:1024] or len(data) < 5:
        raise damaged(suffix)
    else:
        actual = ".txt"
    if actual != suffix:
        what = {**_BINARY, ".html": "a web page", ".txt": "plain text"}[actual]
        raise RelkgError(f"The file is named {suffix} but is {what}; rename it to end in {actual}.")


def _package_suffix(suffix: str, data: bytes) -> str:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            members = package.infolist()
    except zipfile.BadZipFile as error:
        raise damaged(suffix) from error
    check_unpacked_size(sum(member.file_size for member in members))
    if any(member.flag_bits & 1 for member in members):
        raise password_protected()
    for folder, actual in _PACKAGES.items():
        if any(member.filename.startswith(folder) for member in members):
            return actual
    raise RelkgError(f"The file is named {suffix} but is another kind of zip archive; unpack it, or export it as PDF.")
