"""Questions about distributions: classification, the atlas, examples, certificates."""
