"""relkg turns documents into a knowledge graph that people can trust. These names are its whole public API."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from relkg.errors import RelkgError

if TYPE_CHECKING:
    from relkg.workspace.facade import Workspace

__all__ = ["RelkgError", "Workspace"]


def __getattr__(name: str) -> Any:
    # Loaded on demand, so that `relkg --help` and the file-reading processes start without the database layer.
    if name == "Workspace":
        from relkg.workspace.facade import Workspace

        return Workspace
    raise AttributeError(f"module 'relkg' has no attribute '{name}'")
