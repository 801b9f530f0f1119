"""Where work runs, where its results are cached and how its progress is told."""

from ser_core.compute.cache import Cache, content_key
from ser_core.compute.executor import Compute, Progress, batched, no_progress

__all__ = ["Cache", "Compute", "Progress", "batched", "content_key", "no_progress"]
