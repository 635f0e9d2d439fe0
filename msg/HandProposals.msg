# Internal: may change in any release. Mirrors hand_tracker.pose.proposals.Proposals.

HandRegion region
string side
float64 confidence
float64 side_evidence
float32[] modes   # Joint, mode, xyz.
float32[] scores  # Joint, mode.
