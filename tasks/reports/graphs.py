"""The graphs that people open in Gephi."""

import networkx as nx
import polars as pl

from .writers import xml_safe


def user_graph(users: pl.DataFrame, tags: pl.DataFrame, similar: pl.DataFrame) -> nx.DiGraph:
    """An edge leads from each user to each of those most like them."""
    interests = tags.filter(method="interests").group_by("user_id").agg(interests="tag")
    nodes = users.filter("is_english").join(interests, "user_id", "left", maintain_order="left")
    nodes = nodes.select("user_id", "platform", "community", "interests", label="handle")
    graph = nx.DiGraph()
    for node in xml_safe(nodes).iter_rows(named=True):
        graph.add_node(node.pop("user_id"), **{k: v for k, v in node.items() if v is not None})
    edges = similar.drop("handle", "other_handle").rename({"similarity": "weight"})
    for edge in xml_safe(edges).iter_rows(named=True):
        graph.add_edge(edge.pop("user_id"), edge.pop("other_id"), **edge)
    return graph


def interest_graph(users: pl.DataFrame, tags: pl.DataFrame) -> nx.Graph:
    """An edge joins each user to each of their interests."""
    graph = nx.Graph()
    for user_id, community in users.select("user_id", "community").iter_rows():
        graph.add_node(user_id, kind="user", **({"community": community} if community else {}))
    graph.add_nodes_from(xml_safe(tags)["tag"].unique().sort(), kind="interest")
    graph.add_edges_from(xml_safe(tags).select("user_id", "tag").iter_rows())
    return graph


def word_graph(links: pl.DataFrame) -> nx.Graph:
    graph = nx.Graph()
    graph.add_weighted_edges_from(xml_safe(links).select("word", "other", "tweets").iter_rows())
    return graph
