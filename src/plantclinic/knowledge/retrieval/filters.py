"""Which documents a search may find."""

import numpy as np

from plantclinic.knowledge.graph.reading import Graph
from plantclinic.knowledge.retrieval.catalogue import Catalogue
from plantclinic.knowledge.retrieval.linked import Linked
from plantclinic.knowledge.retrieval.queries import Query
from plantclinic.search.postings import Mask
from plantclinic.vocabulary import Vocabulary


def allowed_by(
    query: Query, catalogue: Catalogue, linked: Linked, graph: Graph, vocabulary: Vocabulary
) -> Mask:
    fits = (
        query.kind in (None, each.kind) and query.region in (None, each.region) for each in catalogue.entries
    )
    is_filtered = query.kind or query.region
    allowed = np.fromiter(fits, np.bool_) if is_filtered else np.ones(len(catalogue.entries), np.bool_)
    if query.crop is None:
        return allowed
    plants = _plants(query.crop, graph)
    crop = vocabulary.find_crop(query.crop) if plants else vocabulary.crop(query.crop)
    names = [query.crop, *([crop.name] if crop else [])]
    return allowed & linked.about((*plants, *(_plants(crop.name, graph) if crop else [])), names)


def _plants(name: str, graph: Graph) -> list[str]:
    whole = (
        link for link in graph.find(name) if (link.start, link.end, link.type) == (0, len(name), "plant")
    )
    return [node for link in whole for node in link.nodes]
