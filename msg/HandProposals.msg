# Internal: may change in any release. Mirrors hand_tracker.pose.proposals.Proposals, field by field.

HandRegion region
string side
float64 confidence
float64 side_evidence
FloatArray modes
FloatArray scores
FloatArray candidates
FloatArray candidate_errors
