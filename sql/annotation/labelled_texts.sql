-- One row per text that has been given to workers, on the page or anywhere else.
SELECT text FROM crowd_items;
