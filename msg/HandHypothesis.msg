# Internal: may change in any release. Mirrors hand_tracker.pose.proposals.Hypothesis.

string side
FloatArray modes
FloatArray scores
FloatArray candidates
FloatArray candidate_errors
