-- Adds one row per user who has topics, and one per neighbour of theirs.
INSERT INTO internal.members
SELECT user_id, number, community
FROM numbers
INNER JOIN found_communities USING (number);

INSERT INTO internal.neighbours
SELECT numbers.user_id, near.rank, near.number, near.similarity
FROM found_neighbours AS near
INNER JOIN numbers ON near.own = numbers.number;
