"""Names in Graphviz's DOT language."""

import html
import re


def dot_name(name: str) -> str:
    r"""The name as a DOT string, which Graphviz shows as it is, as a node or as a label.

    >>> print(dot_name("node"), dot_name('a "b" \\n'))
    "node" "a \"b\" \\n"
    """
    # Graphviz reads `&lt;` and the like as entities even in plain strings.
    text = re.sub(r"&(?=#?\w{1,32};)", "&amp;", name)
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def dot_text(body: str) -> str:
    r"""The name that stands between the quotes of a DOT string.

    >>> print(dot_text(dot_name('a "b" &lt;')[1:-1]))
    a "b" &lt;
    """
    if "\\" not in body and "&" not in body:
        return body
    text = re.sub(r'\\(?:(["\\])|\n)', r"\1", body)
    return re.sub(r"&#?\w{1,32};", lambda entity: html.unescape(entity[0]), text)
