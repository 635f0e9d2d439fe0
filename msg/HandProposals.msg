# Internal: may change in any release. Mirrors hand_tracker.pose.proposals.Proposals.

HandRegion region
string method
float64 hand_log_odds
float64 right_log_odds
HandHypothesis[] hypotheses
bool is_judged
HandLandmarks[<=1] landmarks
