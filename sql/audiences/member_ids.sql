-- One row per member of a community.
SELECT user_id FROM community_members WHERE community = $community;
