-- Adds one row: a run that has just ended.
INSERT INTO runs VALUES (
    $run_id, $flow, $started_at, now(), $status, $inputs, $settings, $versions, $counts
);
