-- Adds one row: a run that has ended.
INSERT INTO runs VALUES (
    $run_id, $flow, $started_at, $finished_at, $status, $inputs, $settings, $versions, $counts
);
