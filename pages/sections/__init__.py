"""The tabs of the larger pages, one file each."""
