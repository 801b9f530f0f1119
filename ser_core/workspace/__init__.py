"""What is stored on disk, and background jobs."""

from ser_core.workspace.workspace import Workspace

__all__ = ["Workspace"]
