import click

from .. import options
from ..output import print_json, progress_bar
from ..streaming import counted, stream_json

_FEW_MEMBERS, _FEW_EDGES = 12, 20


@click.command("equivalence")
@click.argument("graph")
@click.argument("other", required=False)
@click.option("--members", is_flag=True, help="List every DAG in GRAPH's class, however many.")
@options.source_format
@options.as_json
def command(
    graph: str, other: str | None, members: bool, source_format: str | None, as_json: bool
) -> None:
    """Give a graph's CPDAG and class, or compare two graphs."""
    from ...analysis.questions import equivalence
    from ...formats.reading import read_graph

    first = read_graph(graph, format=source_format)
    second = None if other is None else read_graph(other, format=source_format)
    with progress_bar() as progress:
        result = equivalence(first, second, progress=progress)
    dags = counted(result.members(), "members", result.size)
    if as_json and members:
        stream_json(result.to_json(), "members", (dag.to_json() for dag in dags))
    elif as_json:
        print_json(result.to_json())
    else:
        print(result)
        few = result.size and result.size <= _FEW_MEMBERS and len(first.edges) <= _FEW_EDGES
        if members and other:
            print("DAGs in the class of the first:")
        if members or (few and not other):
            for dag in dags:
                print(f"  {dag}")
        elif not other:
            print("--members lists them.")
