-- One row per edge of a user's word graph.
FROM word_graph([$user_id]) ORDER BY word, other;
