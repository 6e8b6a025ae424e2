"""XMLBIF 0.3. In a table the child runs fastest, then the last parent."""

from dataclasses import dataclass, field
from xml.parsers import expat

from ..algebra.network import Network
from ..notation.names import quote
from .draft import NetworkDraft
from .tokens import at_line


@dataclass
class _Element:
    tag: str
    line: int
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["_Element"] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(self.pieces)

    def all(self, tag: str) -> list["_Element"]:
        return [child for child in self.children if child.tag == tag]

    def one(self, tag: str) -> "_Element":
        if len(found := self.all(tag)) != 1:
            raise at_line(self.line, f"{self.tag} needs one <{tag}>, but has {len(found)}")
        return found[0]

    def names(self, tag: str) -> list[str]:
        return [child.text.strip() for child in self.all(tag)]


def read_xmlbif(text: str) -> Network:
    """Read a network of chance nodes.

    >>> variable = "<VARIABLE><NAME>A</NAME><OUTCOME>y</OUTCOME><OUTCOME>n</OUTCOME></VARIABLE>"
    >>> table = "<DEFINITION><FOR>A</FOR><TABLE>.1 .9</TABLE></DEFINITION>"
    >>> read_xmlbif(f"<BIF><NETWORK>{variable}{table}</NETWORK></BIF>").states
    {'A': ('y', 'n')}
    """
    network = _parse(text).one("BIF").one("NETWORK")
    if older := network.all("PROBABILITY"):
        raise at_line(
            older[0].line, "<PROBABILITY> is not XMLBIF 0.3; save the file in that version"
        )
    draft: NetworkDraft[int] = NetworkDraft(lambda line: line)
    for variable in network.all("VARIABLE"):
        node = variable.one("NAME").text.strip()
        if (kind := variable.attributes.get("TYPE", "nature").lower()) not in ("nature", "chance"):
            fault = f"{quote(node)} is a {kind} node, and a Bayesian network has only chance nodes"
            raise at_line(variable.line, f"{fault}, no decision or utility nodes")
        draft.add_variable(node, variable.names("OUTCOME"), variable.line)
    for definition in network.all("DEFINITION"):
        node, table = definition.one("FOR").text.strip(), definition.one("TABLE")
        lines = enumerate(table.text.split("\n"), table.line)
        numbers = [(number, line) for line, part in lines for number in part.split()]
        parents = definition.names("GIVEN")
        draft.add_table(node, parents, numbers, definition.line, child_fastest=True)
    return draft.network()


def _parse(text: str) -> _Element:
    """The document as a tree that knows its lines, which ElementTree's does not."""
    body = text.lstrip()
    skipped = text.count("\n", 0, len(text) - len(body))
    parser = expat.ParserCreate()
    open_elements = [_Element("an XMLBIF file", 1)]

    def start(tag: str, attributes: dict[str, str]) -> None:
        upper = {key.upper(): value for key, value in attributes.items()}
        element = _Element(tag.upper(), skipped + parser.CurrentLineNumber, upper)
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def refuse_entity(*_: object) -> None:
        raise at_line(skipped + parser.CurrentLineNumber, "XMLBIF has no entities of its own")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.CharacterDataHandler = lambda piece: open_elements[-1].pieces.append(piece)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(body, True)
    except expat.ExpatError as error:
        fault = f"broken XML: {expat.ErrorString(error.code)}"
        raise at_line(skipped + error.lineno, fault) from None
    return open_elements[0]
