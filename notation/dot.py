"""Names in Graphviz's DOT language."""

import re


def dot_name(name: str) -> str:
    r"""The name as a DOT string, which Graphviz shows as it is, as a node or as a label.

    >>> print(dot_name("node"), dot_name('a "b" \\n'))
    "node" "a \"b\" \\n"
    """
    # Graphviz reads `&lt;` and the like as entities even in plain strings.
    text = re.sub(r"&(?=#?\w+;)", "&amp;", name)
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
