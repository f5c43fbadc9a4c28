-- One row for each of the $limit most clearly rising tags, and then the fading ones.
SELECT *
FROM tag_trends($since, $who::VARCHAR)
WHERE trend <> 'steady'
QUALIFY row_number() OVER (
    PARTITION BY trend ORDER BY abs(z) DESC, abs(share_after - share_before) DESC, tag
) <= $limit
ORDER BY trend DESC, abs(z) DESC, abs(share_after - share_before) DESC, tag;
