"""Neural networks. Only these modules import torch, and only when a plugin needs them."""
