-- One row per name of a file that was imported.
SELECT file FROM imports
UNION
SELECT unnest([file, name]) FROM crowd_imports
UNION
SELECT source FROM crowd_problems;
