"""Times every public feature, through each interface and beside its peers. See docs/speed.md."""
