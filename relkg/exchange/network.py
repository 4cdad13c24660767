"""Relations as a pyvis page that needs no network."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.resources import files

from jinja2 import DictLoader, Environment
from pyvis.network import Network

from relkg.domain.palette import MATURITY_LOOKS
from relkg.domain.relation import Relation
from relkg.domain.schema import Schema


def page(relations: Sequence[Relation], schema: Schema, *, dark: bool = False) -> str:
    network = Network(directed=True, font_color="#fafafa" if dark else "#1f2430")
    names = {r.subject_id: r.subject for r in relations} | {r.object_id: r.object for r in relations}
    network.nodes = [{"id": key, "label": name} for key, name in names.items()]
    network.edges = [
        {
            "id": r.id,
            "from": r.subject_id,
            "to": r.object_id,
            "label": schema.reading(r.relation_type),
            "arrows": "" if schema.is_symmetric(r.relation_type) else "to",
            "dashes": r.maturity != "VALIDATED",
            "color": MATURITY_LOOKS[r.maturity][1],
        }
        for r in relations
    ]
    library = (files("pyvis") / "lib" / "vis-9.1.2" / "vis-network.min.js").read_text(encoding="utf-8")
    template = (files("relkg.exchange") / "network.html").read_text(encoding="utf-8")
    network.templateEnv = Environment(loader=DictLoader({network.path: template}))
    network.templateEnv.globals.update(library=library, ink=network.font_color)
    return network.generate_html()
