-- One row: it changes whenever the workspace's other files may hold something that must go.
SELECT concat_ws(' ', sum(hash(hash)), (SELECT count(*) FROM internal.erasures))
FROM internal.forgotten;
