-- One row: how often text has been removed for good, and the last run to complete.
SELECT
    (SELECT count(*) FROM internal.erasures) AS erasures,
    (SELECT coalesce(arg_max(run_id, finished_at), '') FROM runs WHERE status = 'completed') AS run_id;
