# Internal: may change in any release. Mirrors hand_tracker.pose.proposals.Landmarks.

FloatArray joints
float32[3] viewpoint
float64 hand_log_odds
float64 right_log_odds
