"""Training the embedded engine for the types of the default workspace."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from relkg.domain.scoring import Score
from relkg.engines.embedded.training.recipe import Recipe
from relkg.engines.embedded.training.run import Lines, train_model
from relkg.errors import RelkgError
from relkg.workspace.opening import stored_config

__all__ = ["Lines", "Recipe", "train"]


def train(lines: Lines, recipe: Recipe | None, folder: Path, report: Callable[[str], None]) -> Score:
    """Writes a model into the folder, and gives its cross-validated score."""
    schema = stored_config().extracted_types
    try:
        return train_model(lines, schema, recipe, folder, report)
    except OSError as error:
        raise RelkgError(f"{folder} cannot be written ({error.strerror}); check the path and the disk.") from error
