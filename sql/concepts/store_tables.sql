-- Replaces the concepts and categories that results refer to by number.
DELETE FROM internal.concepts;
INSERT INTO internal.concepts SELECT concept, concept_id, name, type, category FROM all_concepts;

DELETE FROM internal.categories;
INSERT INTO internal.categories SELECT sub, category, parent, iab_id FROM all_categories;
