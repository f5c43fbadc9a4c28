-- One row per interest, from rising to fading.
FROM tag_trends(NULL, NULL);
